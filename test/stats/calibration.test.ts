import { expect, test } from 'vitest'
import { fitPlatt, fitTemperature, withPlatt, withTemperature } from '../../src/stats/calibration.js'

// The figures are from SciPy's minimize_scalar on scikit-learn's log_loss, and from scikit-learn's sigmoid calibration.
const two = [0.99, 0.95, 0.9, 0.8, 0.97, 0.3, 0.1, 0.02, 0.05, 0.6].map((p) => [1 - p, p])
const right = [1, 1, 0, 1, 1, 0, 1, 0, 0, 0]
const three = [
  [0.8, 0.15, 0.05],
  [0.1, 0.85, 0.05],
  [0.9, 0.05, 0.05],
  [0.2, 0.1, 0.7],
  [0.02, 0.08, 0.9],
  [0.6, 0.3, 0.1],
]

test('the temperature has the least log loss, for two classes and for three', () => {
  expect(fitTemperature(two, right)).toBeCloseTo(2.0799276, 6)
  expect(fitTemperature(three, [0, 1, 1, 2, 2, 0])).toBeCloseTo(1.2166519, 6)
  expect(withTemperature([0.1, 0.9], 2)[1]).toBeCloseTo(0.75, 12)
})

test('no temperature is best for a model that is always right, or always wrong', () => {
  const winners = two.map(([, p]) => Number(p > 0.5))
  const losers = winners.map((winner) => 1 - winner)
  expect([fitTemperature(two, winners), fitTemperature(two, losers)]).toEqual([0, Number.POSITIVE_INFINITY])
})

test('Platt scaling fits a slope and an intercept', () => {
  const sigmoids = fitPlatt(two, right)
  expect(sigmoids[1].slope).toBeCloseTo(0.319683, 5)
  expect(sigmoids[1].intercept).toBeCloseTo(-0.172916, 5)
  expect(withPlatt([0.5, 0.5], sigmoids)[1]).toBeCloseTo(1 / (1 + Math.exp(0.172916)), 5)
})

test('probabilities of exactly 0 and 1, or all alike, give finite fits', () => {
  const certain = [0, 1, 1, 0, 1].map((p) => [1 - p, p])
  const classes = [0, 1, 1, 0, 0]
  expect(withTemperature([0, 1], fitTemperature(certain, classes))[1]).toBeCloseTo(0.8, 6)
  expect(withPlatt([1, 0], fitPlatt(certain, classes))[1]).toBeCloseTo(1 / 5, 6)
  const alike = classes.map(() => [0.3, 0.7])
  expect(withPlatt([0.3, 0.7], fitPlatt(alike, classes))[1]).toBeCloseTo((3 / 5 + (2 * 3) / 4) / 5, 6)
})

test('a model that always says one half does not count as always right', () => {
  expect(
    fitTemperature(
      right.map(() => [0.5, 0.5]),
      right,
    ),
  ).toBe(Number.POSITIVE_INFINITY)
})
