import type { Span } from '../../core/text.js'
import type { Awaitable } from '../../core/types.js'

/** One constraint of an attack. One that only `says` something describes what the transformation keeps to. */
export interface Rule {
  /** For reports: "at most 25% of the words". */
  says: string
  /** The words or stretches of a text that stay as they are. */
  spares?(text: string, words: readonly Span[]): Awaitable<readonly Span[]>
  /** The most words that may change in a text of this many. */
  limit?(words: number): number
  allows?(original: string, variant: string): Awaitable<boolean>
}
