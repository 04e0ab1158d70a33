import type { Span } from '../../core/text.js'
import type { Awaitable } from '../../core/types.js'

/** One constraint of an attack. It acts at the earliest stage that it can, where it costs least. */
export interface Rule {
  /** For reports: "at most 25% of the words". */
  says: string
  /** The words or stretches of a text that stay as they are. */
  spares?(text: string, words: readonly Span[]): readonly Span[]
  /** The most words that may change in a text of this many. */
  limit?(words: number): number
  allowsSwap?(word: string, candidate: string): boolean
  allows?(original: string, variant: string): Awaitable<boolean>
}
