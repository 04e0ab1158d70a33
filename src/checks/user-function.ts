import { ModelSpecsError, messageOf } from '../core/errors.js'
import { show } from '../core/show.js'
import type { Awaitable } from '../core/types.js'

/** Runs a function that the user wrote. If it throws, the check cannot be judged, and the error names the input. */
export async function callUsers<T>(what: string, input: unknown, call: () => Awaitable<T>): Promise<T> {
  try {
    return await call()
  } catch (error) {
    if (error instanceof ModelSpecsError) throw error
    throw new ModelSpecsError(`${what} threw on ${show(input)}: ${messageOf(error)}`, { cause: error })
  }
}
