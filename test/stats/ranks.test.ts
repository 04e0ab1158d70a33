import { expect, test } from 'vitest'
import { meanRanks, spearman } from '../../src/stats/ranks.js'

test('the highest is first, and values that differ by rounding alone tie', () => {
  expect(meanRanks([0.3, 0.1 + 0.2, 0.9, 0, 0.3001])).toEqual([3.5, 3.5, 1, 5, 2])
  expect(meanRanks([])).toEqual([])
})

test.each([
  { why: 'ties, as in SciPy', first: [1, 2, 2, 4, 5], second: [2, 1, 4, 4, 9], correlation: 0.7631578947368421 },
  { why: 'reversed', first: [1, 2, 3], second: [30, 20, -4], correlation: -1 },
  { why: 'one side all alike', first: [1, 2, 3], second: [5, 5, 5], correlation: undefined },
])('spearman: $why', ({ first, second, correlation }) => {
  expect(spearman(first, second)).toEqual(correlation && expect.closeTo(correlation, 12))
})
