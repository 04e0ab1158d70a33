import { type Changes, type EditSpace, NO_CHANGES, type Slot, withChange } from '../edit-space.js'
import { marginOf, type Steps } from './search.js'

const TRIES_A_VISIT = 4

/** Ranks the words by what their first candidate does, then visits them in that order until no candidate is left. */
export function* ranked(space: EditSpace, margin: number): Steps {
  const probes = new Map<Slot, number>()
  for (const slot of space.slots) probes.set(slot, yield* marginOf(withChange(NO_CHANGES, slot, slot.candidates[0]!)))
  const order = space.slots.toSorted((a, b) => probes.get(a)! - probes.get(b)!)
  let best: Changes = NO_CHANGES
  let lowest = margin
  for (let from = 0; order.some(({ candidates }) => from < candidates.length); from += TRIES_A_VISIT) {
    for (const slot of order) {
      for (const word of slot.candidates.slice(from, from + TRIES_A_VISIT)) {
        const changes = withChange(best, slot, word)
        const reached = yield* marginOf(changes)
        if (reached < lowest) [best, lowest] = [changes, reached]
      }
    }
  }
}
