import { applyEdits, type Span } from '../core/text.js'

/** A word that may change. */
export interface Slot extends Span {
  /** What may take its place, the most promising first. There is always a first one. */
  candidate(index: number): string | undefined
}

/** A variant of the text: the new word of each slot that changed. */
export type Changes = ReadonlyMap<Slot, string>

/** All the variants that an attack may make of one text. */
export interface EditSpace {
  text: string
  /** How many words the text has. */
  words: number
  slots: readonly Slot[]
  /** The most words that may change at once. */
  maxChanges: number
  /** Whether a variant meets the constraints. */
  allows(changes: Changes): Promise<boolean>
}

export const NO_CHANGES: Changes = new Map()

/** Draws candidates only as they are needed: most words are tried once or twice. */
export function slotOf(word: Span, candidates: Iterable<string>): Slot {
  const source = candidates[Symbol.iterator]()
  const drawn: string[] = []
  const seen = new Set([word.text])
  function candidate(index: number): string | undefined {
    while (drawn.length <= index) {
      const next = source.next()
      if (next.done) break
      if (!seen.has(next.value)) drawn.push(next.value)
      seen.add(next.value)
    }
    return drawn[index]
  }
  return { ...word, candidate }
}

/** Every slot's first candidate, then every second one, and so on, so that a small budget reaches all the words. */
export function* allSwaps(slots: readonly Slot[]): Generator<[Slot, string]> {
  for (let index = 0, left = slots; left.length > 0; index++) {
    for (const slot of left) yield [slot, slot.candidate(index)!]
    left = left.filter((slot) => slot.candidate(index + 1) !== undefined)
  }
}

export function withChange(changes: Changes, slot: Slot, word: string): Changes {
  return new Map(changes).set(slot, word)
}

export function withoutChanges(changes: Changes, slots: readonly Slot[]): Changes {
  return new Map([...changes].filter(([slot]) => !slots.includes(slot)))
}

export function textWith(text: string, changes: Changes): string {
  const edits = [...changes].map(([{ start, end }, word]) => ({ start, end, text: word }))
  return applyEdits(text, edits)
}
