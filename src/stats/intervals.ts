import { chanceOfAtMost } from './binomial.js'

const Z_95 = 1.959963984540054
const MOST_CASES = 1e10

/** The 95% Wilson interval of a rate. With no case, it is all of 0 to 1. */
export function wilson(failed: number, total: number): [number, number] {
  if (total === 0) return [0, 1]
  const zSquared = Z_95 * Z_95
  const centre = (failed + zSquared / 2) / (total + zSquared)
  const reach = (Z_95 * Math.sqrt((failed * (total - failed)) / total + zSquared / 4)) / (total + zSquared)
  return [failed === 0 ? 0 : centre - reach, failed === total ? 1 : centre + reach]
}

/** The one-sided Clopper–Pearson upper bound of a rate. */
export function upperBound(failed: number, total: number, confidence: number): number {
  if (failed >= total) return 1
  let low = 0
  let high = 1
  while (high - low > high * 1e-15) {
    const middle = (low + high) / 2
    if (chanceOfAtMost(failed, total, middle) > 1 - confidence) low = middle
    else high = middle
  }
  // Rounded, so that a bound that is the budget itself is within it.
  return Number(high.toPrecision(13))
}

/**
 * How many cases show the budget if they go on failing at `rate`, a part of a failure counting as a whole one.
 * Undefined when no number would, or none under ten billion.
 */
export function casesNeeded(rate: number, budget: number, confidence: number): number | undefined {
  if (rate >= budget) return undefined
  const shows = (failed: number, total: number): boolean =>
    chanceOfAtMost(failed, total, budget) <= (1 - confidence) * (1 + 1e-13)
  // The bound jumps up at each new failure, so first find the failures that it takes, and then the cases.
  const mostCasesWith = (failed: number): number => Math.floor(failed / rate + 1e-9)
  const failed = rate === 0 ? 0 : firstThat((count) => shows(count, mostCasesWith(count)), MOST_CASES * rate + 1)
  return failed === undefined ? undefined : firstThat((total) => shows(failed, total), MOST_CASES)
}

/** The first whole number from 1 for which `holds` is true, given that it then stays true. */
function firstThat(holds: (value: number) => boolean, limit: number): number | undefined {
  let low = 0
  let high = 1
  while (!holds(high)) {
    if (high > limit) return undefined
    low = high
    high *= 2
  }
  while (high - low > 1) {
    const middle = Math.floor((low + high) / 2)
    if (holds(middle)) high = middle
    else low = middle
  }
  return high
}
