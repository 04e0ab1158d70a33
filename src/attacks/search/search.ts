import type { Random } from '../../core/random.js'
import type { Reading, Victim } from '../attack.js'
import { type Changes, type EditSpace, textWith } from '../edit-space.js'

/**
 * Yields variants to try and is sent their margins: the lower, the nearer the model is to a wrong answer. A variant
 * that breaks a constraint has an infinite margin and costs no query. Whoever runs the search stops it at the first
 * variant that fools the model or when the queries run out, so a search knows of neither.
 */
export type Steps<Return = void> = Generator<readonly Changes[], Return, number[]>

export type Search = (space: EditSpace, margin: number, random: Random) => Steps

export interface Flip {
  changes: Changes
  reading: Reading
}

/** `barred`: no variant that the search proposed met the constraints. */
export async function runSearch(
  steps: Steps,
  space: EditSpace,
  victim: Victim,
): Promise<Flip | 'outOfQueries' | 'exhausted' | 'barred'> {
  let asked = false
  for (let step = steps.next([]); !step.done; ) {
    const proposed = step.value.map((changes) => ({ changes, text: textWith(space, changes) }))
    const verdicts = await Promise.all(
      proposed.map(({ changes, text }) => changes.size <= space.maxChanges && space.allows(text)),
    )
    const allowed = proposed.filter((_, index) => verdicts[index])
    asked ||= allowed.length > 0
    const readings = await victim.ask(allowed.map(({ text }) => text))
    const flipped = readings.findIndex(({ fooled }) => fooled)
    if (flipped !== -1) return { changes: allowed[flipped]!.changes, reading: readings[flipped]! }
    if (readings.length < allowed.length) return 'outOfQueries'
    const margins = new Map(readings.map(({ text, margin = Number.MAX_VALUE }) => [text, margin]))
    step = steps.next(proposed.map(({ text }) => margins.get(text) ?? Number.POSITIVE_INFINITY))
  }
  return asked ? 'exhausted' : 'barred'
}

export function* marginOf(changes: Changes): Steps<number> {
  return (yield [changes])[0]!
}
