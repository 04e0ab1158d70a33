import { expect, test } from 'vitest'
import { createRandom } from '../../src/core/random.js'
import { meanInterval } from '../../src/stats/bounded-mean.js'

test('on values of 0 and 1 it is the Clopper–Pearson interval, within the noise of its draws', () => {
  const [low, high] = meanInterval(Array.from({ length: 30 }, (_, at) => Number(at < 6)))
  expect(Math.abs(low - 0.07714)).toBeLessThan(0.006)
  expect(Math.abs(high - 0.38567)).toBeLessThan(0.01)
})

test('it covers the mean where a few texts in a hundred move the model and the rest do not', () => {
  const random = createRandom(1)
  const draw = () => (random.next() < 0.04 ? 0.5 + random.next() / 2 : random.next() / 100)
  const mean = 0.04 * 0.75 + 0.96 * 0.005
  const intervals = Array.from({ length: 60 }, () => meanInterval(Array.from({ length: 30 }, draw)))
  expect(intervals.filter(([low, high]) => low <= mean && mean <= high).length).toBeGreaterThanOrEqual(57)
})
