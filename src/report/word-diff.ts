import { diffArrays } from 'diff'
import { graphemes } from '../core/text.js'

export type Piece = { same: string } | { from: string; to: string }

/** Past this many changed words the texts are shown whole, which also bounds the time. */
const MAX_EDITS = 200

/** A word, a run of spaces or one other character. Scripts written without spaces go character by character. */
function tokens(text: string): string[] {
  if (/^[ -~]*$/.test(text)) return text.match(/[A-Za-z0-9']+| +|./g) ?? []
  const found: string[] = []
  let previous: 'word' | 'space' | 'other' = 'other'
  for (const grapheme of graphemes(text)) {
    const unspaced = /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u
    const isWord = /^[\p{L}\p{N}'’]/u.test(grapheme) && !unspaced.test(grapheme)
    const kind = isWord ? 'word' : /^\s/.test(grapheme) ? 'space' : 'other'
    if (kind === previous && kind !== 'other') found[found.length - 1] += grapheme
    else found.push(grapheme)
    previous = kind
  }
  return found
}

/** The stretches that two texts share and those that changed. Changes with only a space between them are one. */
export function wordDiff(before: string, after: string): Piece[] {
  const changes = diffArrays(tokens(before), tokens(after), { maxEditLength: MAX_EDITS })
  if (!changes) return [{ from: before, to: after }]
  const pieces: Piece[] = []
  for (const [index, { value, added, removed }] of changes.entries()) {
    const text = value.join('')
    const betweenChanges = index > 0 && index < changes.length - 1 && text.trim() === ''
    if (!added && !removed && !betweenChanges) {
      pieces.push({ same: text })
      continue
    }
    const last = pieces.at(-1)
    const change = last && 'from' in last ? last : { from: '', to: '' }
    if (change !== last) pieces.push(change)
    if (!added) change.from += text
    if (!removed) change.to += text
  }
  return pieces
}
