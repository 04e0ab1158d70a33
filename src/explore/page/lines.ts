import type { Outcome } from '../guess/answers.js'
import type { Guess } from '../guess/guesser.js'
import { checkedScore, standingOf } from '../guess/standing.js'
import { guessedLabel } from '../suggest/round.js'
import { isJudged, type Verdict } from '../tree/row.js'
import { isOffTopic, isSameOutput, type Test } from '../tree/tests.js'

/** What the page shows of one model's answer to one test. */
export interface Cell {
  /** The model's own, or until it has answered the one that the file has. */
  output?: string
  confidence?: number
  /** A regression model's value. */
  value?: number
  label?: Verdict
  isConfirmed: boolean
  /** What the test says of the answer as a check. */
  checked?: 'pass' | 'fail'
  isChanged: boolean
  /** The chance of failure. */
  score?: number
  isPending: boolean
  error?: string
}

export function cellOf(test: Test, outcome: Outcome | undefined, guess: Guess | undefined): Cell {
  const blank = { isConfirmed: false, isChanged: false, isPending: outcome === undefined }
  const offTopic = isOffTopic(test) ? ({ label: 'off_topic', isConfirmed: true } as const) : {}
  if (outcome?.error !== undefined) return { ...blank, ...offTopic, error: outcome.error }
  const stored = (
    test.rows.find((row) => isJudged(row) && row.label === 'fail') ??
    test.rows.find(isJudged) ??
    test.rows[0]!
  ).output
  const answer = outcome ?? (stored === undefined ? undefined : { output: stored })
  if (!answer) return { ...blank, ...offTopic }

  const { confirmed, checked, changed } = standingOf(test, answer)
  const saved = test.rows.find((row) => isSameOutput(test, row.output, answer.output))?.label
  return {
    ...blank,
    output: answer.output,
    confidence: outcome?.confidence,
    value: outcome?.score,
    error: outcome?.invalid,
    label: confirmed ?? checked ?? (guess ? guessedLabel(guess) : (saved as Verdict) || undefined),
    isConfirmed: confirmed !== undefined,
    checked,
    isChanged: changed,
    score: checked ? checkedScore(checked, answer) : confirmed ? undefined : guess?.score,
  }
}

const ORDER = { fail: 1, none: 2, pass: 3, off_topic: 4 }

/** Errors, failures, the unknown, passes and what is off topic, each by falling score. */
export function compareCells(a: Cell, b: Cell): number {
  const place = ({ error, label }: Cell): number =>
    error !== undefined && label !== 'off_topic' ? 0 : ORDER[label ?? 'none']
  return place(a) - place(b) || (b.score ?? 0) - (a.score ?? 0)
}

/** The lists that the page can show, and counts for each topic. */
export const LISTS = {
  failing: (cell: Cell) => cell.checked === 'fail',
  passing: (cell: Cell) => cell.checked === 'pass',
  changed: (cell: Cell) => cell.isChanged,
  unjudged: (cell: Cell) => !cell.isConfirmed && !cell.isChanged && !isError(cell),
  errors: isError,
}

export type Counts = Record<keyof typeof LISTS, number>

function isError({ error, output }: Cell): boolean {
  return error !== undefined && output === undefined
}

export function countCells(cells: readonly Cell[]): Counts {
  return Object.fromEntries(Object.entries(LISTS).map(([name, has]) => [name, cells.filter(has).length])) as Counts
}
