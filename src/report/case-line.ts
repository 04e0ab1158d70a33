import type { Example } from '../checks/result.js'
import { inputText } from '../core/json.js'
import { shorten } from '../core/show.js'
import { wordDiff } from './word-diff.js'
import { predictionText } from './words.js'

const CONTEXT = 60

/** A case in three short texts, not yet escaped: what the model said, the input with its changes, and why it fails. */
export function caseLine(example: Example): { answer: string; text: string; note: string } {
  const { input, variant, prediction, variantPrediction, expected, reason } = example
  const answers = [prediction, variantPrediction].filter((answer) => answer !== undefined)
  return {
    answer: answers.map((answer) => shorten(predictionText(answer), 80)).join(' → '),
    text: variant === undefined ? inputText(input) : changedText(inputText(input), inputText(variant)),
    note: [expected && `expected ${expected}`, reason ?? answers.at(-1)?.invalid].filter(Boolean).join('; '),
  }
}

function changedText(before: string, after: string): string {
  const pieces = wordDiff(before, after)
  return pieces.map((piece) => ('same' in piece ? ends(piece.same) : `[${piece.from} → ${piece.to}]`)).join('')
}

/** Keeps a change in sight in a long text. */
function ends(text: string): string {
  const points = [...text]
  return points.length <= 2 * CONTEXT ? text : [...points.slice(0, CONTEXT), '…', ...points.slice(-CONTEXT)].join('')
}
