import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { upperBound, wilson } from '../../src/stats/intervals.js'
import { fisher, mcnemar } from '../../src/stats/significance.js'
import { sharedData } from './shared-data.js'

// Values from SciPy and statsmodels. The intervals are stored to ten decimals.
const reference = JSON.parse(readFileSync(sharedData('reference/statistics.json'), 'utf8'))

test('no kind of reference value goes unchecked', () => {
  expect(Object.keys(reference)).toEqual(['wilson95', 'upperBound', 'mcnemarOneSided', 'fisherOneSided'])
})

test.each(reference.wilson95)('wilson: $failed of $total', ({ failed, total, interval }) => {
  expect(wilson(failed, total)).toEqual(interval.map((end) => expect.closeTo(end, 10)))
})

test.each(reference.upperBound)('upperBound: $failed of $total at $confidence', (row) => {
  expect(upperBound(row.failed, row.total, row.confidence)).toBeCloseTo(row.bound, 10)
})

test.each(reference.mcnemarOneSided)('mcnemar: $broken against $fixed', ({ broken, fixed, p }) => {
  expect(mcnemar(broken, fixed) / p).toBeCloseTo(1, 11)
})

test.each(reference.fisherOneSided)('fisher: $failed of $total', ({ failed, total, restFailed, restTotal, p }) => {
  expect(fisher(failed, total, restFailed, restTotal) / p).toBeCloseTo(1, 11)
})
