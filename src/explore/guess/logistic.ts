import { dot } from '../../models/gradients/gradients.js'
import { factor, solve } from './cholesky.js'

const NEWTON_STEPS = 6

export const sigmoid = (logit: number): number => 1 / (1 + Math.exp(-logit))

export function logit(chance: number): number {
  const clipped = Math.min(Math.max(chance, 1e-6), 1 - 1e-6)
  return Math.log(clipped / (1 - clipped))
}

export interface Belief<T> {
  /** The log-odds before any example. */
  prior(item: T): number
  /** How far two items depart from the prior together. */
  kernel(a: T, b: T): number
}

/** Kernel logistic regression around a prior. It gives the chance that an item is like the examples marked true. */
export function fitLogistic<T>(
  { prior, kernel }: Belief<T>,
  examples: readonly T[],
  targets: readonly boolean[],
): (item: T) => number {
  const gram = examples.map(() => new Float64Array(examples.length))
  for (const [row, example] of examples.entries()) {
    for (let column = 0; column <= row; column++)
      gram[row]![column] = gram[column]![row] = kernel(example, examples[column]!)
  }
  const priors = examples.map(prior)
  let weights: Float64Array = new Float64Array(examples.length)
  for (let step = 0; step < NEWTON_STEPS; step++) {
    const shifts = gram.map((row) => dot(row, weights))
    const chances = shifts.map((shift, index) => sigmoid(priors[index]! + shift))
    // A floor on the curvature shortens the step where an example contradicts a sure prior. The optimum stays.
    const noise = chances.map(
      (chance, index) => 1 / Math.max(chance * (1 - chance), Math.abs(Number(targets[index]) - chance) / 4, 1e-6),
    )
    const aims = shifts.map((shift, index) => shift + (Number(targets[index]) - chances[index]!) * noise[index]!)
    weights = solve(
      factor(gram, (row) => noise[row]!),
      aims,
    )
  }
  return (item) =>
    sigmoid(examples.reduce((sum, example, index) => sum + weights[index]! * kernel(item, example), prior(item)))
}
