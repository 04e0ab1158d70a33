// Probabilities follow C. Loader, "Fast and accurate computation of binomial probabilities" (2000). Differences of
// log-factorials would lose half their digits at a million cases.

const LOG_2_PI = Math.log(2 * Math.PI)

/** log(n!) minus Stirling's approximation of it. */
function stirlingError(n: number): number {
  if (n > 15) {
    const square = n * n
    return (1 / 12 - (1 / 360 - (1 / 1260 - (1 / 1680 - 1 / 1188 / square) / square) / square) / square) / n
  }
  let factorial = 1
  for (let factor = 2; factor <= n; factor++) factorial *= factor
  return Math.log(factorial) - (n + 0.5) * Math.log(n) + n - LOG_2_PI / 2
}

function deviance(count: number, mean: number): number {
  return count * Math.log1p((count - mean) / mean) - (count - mean)
}

/** The log of the chance of exactly `count` failures in `total` cases, for a rate strictly between 0 and 1. */
export function logChanceOf(count: number, total: number, rate: number): number {
  if (count === 0) return total * Math.log1p(-rate)
  if (count === total) return total * Math.log(rate)
  const rest = total - count
  const correction = stirlingError(total) - stirlingError(count) - stirlingError(rest)
  const spread = LOG_2_PI + Math.log((count * rest) / total)
  return correction - deviance(count, total * rate) - deviance(rest, total * (1 - rate)) - spread / 2
}

/** Adds up shrinking terms until they no longer matter. `ratio(step)` leads from a term to the next. */
export function sumTail(logFirst: number, ratio: (step: number) => number): number {
  let sum = 1
  for (let step = 0, term = 1; term > sum * 1e-17; step++) {
    term *= ratio(step)
    sum += term
  }
  return Math.min(1, Math.exp(logFirst + Math.log(sum)))
}

/** The chance of `count` failures or more in `total` cases that each fail at `rate`. */
export function chanceOfAtLeast(count: number, total: number, rate: number): number {
  if (count <= 0) return 1
  if (count > total || rate === 0) return 0
  if (rate === 1) return 1
  if (count < total * rate) return 1 - chanceOfAtMost(count - 1, total, rate)
  const odds = rate / (1 - rate)
  return sumTail(logChanceOf(count, total, rate), (step) => ((total - count - step) / (count + step + 1)) * odds)
}

/** The chance of `count` failures or fewer in `total` cases that each fail at `rate`. */
export function chanceOfAtMost(count: number, total: number, rate: number): number {
  if (count >= total || rate === 0) return 1
  if (rate === 1) return 0
  if (count > total * rate) return 1 - chanceOfAtLeast(count + 1, total, rate)
  const odds = rate / (1 - rate)
  return sumTail(logChanceOf(count, total, rate), (step) => (count - step) / (total - count + step + 1) / odds)
}
