/** A stretch of a text, by UTF-16 offsets. */
export interface Span {
  text: string
  start: number
  end: number
}

/** Puts `text` in the place of the offsets from `start` to `end`. */
export type Edit = Span

let graphemeSegmenter: Intl.Segmenter | undefined
let wordSegmenter: Intl.Segmenter | undefined

/** The characters that a reader sees: an accent stays on its letter and an emoji stays whole. */
export function graphemes(text: string): string[] {
  if (/^[ -~]*$/.test(text)) return text.split('')
  graphemeSegmenter ??= new Intl.Segmenter('en', { granularity: 'grapheme' })
  return Array.from(graphemeSegmenter.segment(text), ({ segment }) => segment)
}

/** The words and numbers of a text in any script, with or without spaces. "don't" is one word. */
export function words(text: string): Span[] {
  wordSegmenter ??= new Intl.Segmenter('en', { granularity: 'word' })
  const found: Span[] = []
  for (const { segment, index, isWordLike } of wordSegmenter.segment(text)) {
    if (isWordLike) found.push({ text: segment, start: index, end: index + segment.length })
  }
  return found
}

/** Makes edits that do not overlap, given in any order. */
export function applyEdits(text: string, edits: readonly Edit[]): string {
  let edited = ''
  let position = 0
  for (const edit of edits.toSorted((a, b) => a.start - b.start)) {
    edited += text.slice(position, edit.start) + edit.text
    position = edit.end
  }
  return edited + text.slice(position)
}

/** `replacement` in capitals or with a first capital if `original` is, and as it is otherwise. */
export function matchCase(original: string, replacement: string): string {
  if (/\p{Lu}.*\p{Lu}/u.test(original) && !/\p{Ll}/u.test(original)) return replacement.toUpperCase()
  return /^\p{Lu}/u.test(original) ? replacement.replace(/^\p{Ll}/u, (first) => first.toUpperCase()) : replacement
}
