import { canonicalJson } from '../../core/json.js'
import type { Prediction } from '../../core/types.js'
import type { Backend } from '../../models/backend.js'

/** Asks for each input once in a run, so that a check and its line of the table rest on the same answers. */
export function remembering<I>(backend: Backend<I>): Backend<I> {
  const answers = new Map<string, Prediction>()
  return async () => {
    const connection = await backend()
    async function predict(inputs: readonly I[]): Promise<Prediction[]> {
      const keys = inputs.map(canonicalJson)
      const unseen = [...keys.keys()].filter((index) => !answers.has(keys[index]!))
      const fresh = unseen.length > 0 ? await connection.predict(unseen.map((index) => inputs[index] as I)) : []
      for (const [place, index] of unseen.entries()) answers.set(keys[index]!, fresh[place]!)
      return keys.map((key) => answers.get(key)!)
    }
    return { ...connection, predict }
  }
}
