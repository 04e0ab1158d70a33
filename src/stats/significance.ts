import { chanceOfAtLeast, logChanceOf, sumTail } from './binomial.js'

/** Exact one-sided McNemar test: the chance that this many of the changed cases, or more, break by luck alone. */
export function mcnemar(broken: number, fixed: number): number {
  // Rounded, so that 1 against 0 is 0.5 and not just below it.
  return Number(chanceOfAtLeast(broken, broken + fixed, 0.5).toPrecision(13))
}

/** One-sided Fisher test: the chance that a group gets this many of the failures, or more, by luck alone. */
export function fisher(failed: number, total: number, restFailed: number, restTotal: number): number {
  const passed = total - failed
  const restPassed = restTotal - restFailed
  if (failed === 0 || restPassed === 0) return 1
  // Terms shrink only away from the mean, so below it the other tail is added up.
  if (failed * restTotal < restFailed * total) return 1 - fisher(passed + 1, total, restPassed - 1, restTotal)
  const rate = (failed + restFailed) / (total + restTotal)
  const logFirst =
    logChanceOf(failed, total, rate) +
    logChanceOf(restFailed, restTotal, rate) -
    logChanceOf(failed + restFailed, total + restTotal, rate)
  return sumTail(
    logFirst,
    (step) => ((passed - step) * (restFailed - step)) / ((failed + step + 1) * (restPassed + step + 1)),
  )
}

/** Holm's correction for having tried several tests. The adjusted values come in the order given. */
export function holm(pValues: readonly number[]): number[] {
  const adjusted = [...pValues]
  const smallestFirst = [...pValues.keys()].sort((a, b) => pValues[a]! - pValues[b]!)
  let highest = 0
  for (const [rank, index] of smallestFirst.entries()) {
    highest = Math.max(highest, Math.min(1, pValues[index]! * (pValues.length - rank)))
    adjusted[index] = highest
  }
  return adjusted
}
