import { areProbabilities } from '../core/labels.js'
import type { Prediction } from '../core/types.js'

/** Keeps the logarithm of a probability of 0 finite. */
const TINY = 1e-30

/**
 * How far the best right label leads the best wrong one, or `undefined` if the scores do not tell. Probabilities
 * are compared as log-odds: 0.9999 → 0.999 is as much progress as 0.9 → 0.5.
 */
export function marginOf(prediction: Prediction, isRight: (label: string) => boolean): number | undefined {
  const { scores, label } = prediction
  if (!scores || !Object.hasOwn(scores, label)) return undefined
  const scale = areProbabilities(scores) ? (score: number) => Math.log(Math.max(score, TINY)) : (score: number) => score
  const best = (right: boolean): number | undefined => {
    const side = Object.entries(scores).filter(([name]) => isRight(name) === right)
    return side.length > 0 ? side.reduce((most, [, score]) => Math.max(most, score), -Number.MAX_VALUE) : undefined
  }
  const [right, wrong] = [best(true), best(false)]
  if (right === undefined) return undefined
  return scale(right) - (wrong === undefined ? 0 : scale(wrong))
}
