import { chanceOfAtLeast, chanceOfAtMost } from './binomial.js'

const FIRST_LOOK = 32
/** The most that all looks together may risk of stopping on the wrong side of the budget. */
const RISK = 0.001

/** After how many of `size` cases to ask `isSettled`: 32, then half as many again each time. */
export function looks(size: number): number[] {
  const counts: number[] = []
  for (let count = FIRST_LOOK; count < size; count = Math.ceil(count * 1.5)) counts.push(count)
  return counts
}

export interface Look {
  failed: number
  judged: number
  /** All the cases, judged or not. */
  size: number
  budget: number
}

/** Whether so few or so many failures would be all but impossible if the true rate were the budget. */
export function isSettled({ failed, judged, size, budget }: Look): boolean {
  const tail = Math.min(chanceOfAtMost(failed, judged, budget), chanceOfAtLeast(failed, judged, budget))
  return tail < RISK / Math.max(1, looks(size).length)
}
