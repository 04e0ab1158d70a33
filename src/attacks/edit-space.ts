import { applyEdits, type Span } from '../core/text.js'

/** A word that may change. */
export interface Slot extends Span {
  /** What may take its place, the most promising first. Never empty. */
  candidates: readonly string[]
}

/** A variant of the text: the new word of each slot that changed. */
export type Changes = ReadonlyMap<Slot, string>

/** All the variants that an attack may make of one text. */
export interface EditSpace {
  text: string
  slots: readonly Slot[]
  /** The most words that may change at once. */
  maxChanges: number
  /** Whether a variant meets the constraints. */
  allows(variant: string): Promise<boolean>
}

export const NO_CHANGES: Changes = new Map()

export function withChange(changes: Changes, slot: Slot, word: string): Changes {
  return new Map(changes).set(slot, word)
}

export function withoutChange(changes: Changes, slot: Slot): Changes {
  return new Map([...changes].filter(([other]) => other !== slot))
}

export function textWith({ text }: EditSpace, changes: Changes): string {
  return applyEdits(
    text,
    [...changes].map(([{ start, end }, word]) => ({ start, end, text: word })),
  )
}
