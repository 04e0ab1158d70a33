import { MARGIN } from '../core/labels.js'

/** Each value's rank, 1 for the highest. Values within rounding of each other share the mean of their ranks. */
export function meanRanks(values: readonly number[]): number[] {
  const order = [...values.keys()].sort((a, b) => values[b]! - values[a]!)
  const ranks = new Array<number>(values.length)
  for (let first = 0, end = 1; first < order.length; first = end++) {
    while (end < order.length && values[order[first]!]! - values[order[end]!]! <= MARGIN) end++
    for (const index of order.slice(first, end)) ranks[index] = (first + 1 + end) / 2
  }
  return ranks
}

/** Spearman's rank correlation of paired values. Undefined if all the values of one side tie. */
export function spearman(first: readonly number[], second: readonly number[]): number | undefined {
  const centred = (values: readonly number[]): number[] =>
    meanRanks(values).map((rank) => rank - (values.length + 1) / 2)
  const product = (a: number[], b: number[]): number => a.reduce((sum, value, index) => sum + value * b[index]!, 0)
  const [a, b] = [centred(first), centred(second)]
  const scale = Math.sqrt(product(a, a) * product(b, b))
  return scale === 0 ? undefined : product(a, b) / scale
}
