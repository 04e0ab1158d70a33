import fc from 'fast-check'
import { expect, test } from 'vitest'
import { isSettled, looks } from '../../src/stats/early-stop.js'
import { casesNeeded, upperBound, wilson } from '../../src/stats/intervals.js'
import { fisher, holm, mcnemar } from '../../src/stats/significance.js'

function choose(n, k) {
  let ways = 1n
  for (let step = 0; step < k; step++) ways = (ways * BigInt(n - step)) / BigInt(step + 1)
  return ways
}

function sumFrom(first, last, term) {
  let sum = 0n
  for (let index = first; index <= last; index++) sum += term(index)
  return Number(sum)
}

const count = fc.nat(60)

test('mcnemar equals a count in whole numbers', () => {
  const property = fc.property(count, count, (broken, fixed) => {
    const changed = broken + fixed
    const exact = sumFrom(broken, changed, (k) => choose(changed, k)) / 2 ** changed
    expect(mcnemar(broken, fixed) / exact).toBeCloseTo(1, 11)
  })
  fc.assert(property, { seed: 1, numRuns: 300 })
})

test('fisher equals a count in whole numbers', () => {
  const property = fc.property(count, count, count, count, (failed, passed, restFailed, restPassed) => {
    const [total, restTotal, failures] = [failed + passed, restFailed + restPassed, failed + restFailed]
    const ways = sumFrom(failed, failures, (k) => choose(total, k) * choose(restTotal, failures - k))
    const exact = ways / Number(choose(total + restTotal, failures))
    expect(fisher(failed, total, restFailed, restTotal) / exact).toBeCloseTo(1, 11)
  })
  fc.assert(property, { seed: 1, numRuns: 500 })
})

test.each([
  { why: 'mcnemar near the mean', ours: () => mcnemar(501_000, 499_000), scipy: 0.0228041499326948 },
  { why: 'mcnemar far out', ours: () => mcnemar(505_000, 495_000), scipy: 7.690777521951164e-24 },
  { why: 'fisher above the mean', ours: () => fisher(5300, 100_000, 44_700, 900_000), scipy: 2.7474505874247484e-6 },
  { why: 'fisher below the mean', ours: () => fisher(4900, 100_000, 45_100, 900_000), scipy: 0.9381730567229747 },
  { why: 'the bound of a half', ours: () => upperBound(500_000, 1e6, 0.95), scipy: 0.5008229260505229 },
  { why: 'the bound of one failure', ours: () => upperBound(1, 1e6, 0.99), scipy: 6.638333353341804e-6 },
])('at a million cases: $why', ({ ours, scipy }) => {
  expect(ours() / scipy).toBeCloseTo(1, 8)
})

test('values that a limit may equal are exact', () => {
  expect([mcnemar(0, 0), mcnemar(1, 0), mcnemar(5, 0)]).toEqual([1, 0.5, 0.03125])
  expect([upperBound(0, 1, 0.95), upperBound(7, 7, 0.95), upperBound(0, 0, 0.95)]).toEqual([0.95, 1, 1])
  expect([wilson(0, 7)[0], wilson(7, 7)[1], wilson(0, 0)]).toEqual([0, 1, [0, 1]])
})

test.each([
  { why: 'clean cases at 95%', rate: 0, budget: 0.05, confidence: 0.95, needed: 59 },
  { why: 'clean cases at 99%', rate: 0, budget: 0.01, confidence: 0.99, needed: 459 },
  { why: 'one case is enough', rate: 0, budget: 0.95, confidence: 0.95, needed: 1 },
  { why: 'on the budget', rate: 0.05, budget: 0.05, confidence: 0.95, needed: undefined },
  { why: 'a budget of 0', rate: 0, budget: 0, confidence: 0.95, needed: undefined },
  { why: 'a hair under the budget', rate: 0.05 - 1e-12, budget: 0.05, confidence: 0.95, needed: undefined },
])('casesNeeded: $why', ({ rate, budget, confidence, needed }) => {
  expect(casesNeeded(rate, budget, confidence)).toBe(needed)
})

test.each([0.001, 0.01, 0.02, 1 / 35, 0.03, 0.04])('casesNeeded at %d is what trying each size finds', (rate) => {
  let size = 1
  while (upperBound(Math.ceil(size * rate - 1e-9), size, 0.95) > 0.05) size++
  expect(casesNeeded(rate, 0.05, 0.95)).toBe(size)
})

test('holm scales by rank, never lets a larger p end up smaller, and keeps the order', () => {
  expect(holm([0.04, 0.01, 0.03, 0.9])).toEqual([0.09, 0.04, 0.09, 0.9])
  expect(holm([0.6, 0.7])).toEqual([1, 1])
  expect(holm([])).toEqual([])
})

test('looks grow by half and stay below the size', () => {
  expect(looks(243)).toEqual([32, 48, 72, 108, 162])
  expect(looks(32)).toEqual([])
})

test.each([
  { why: 'one failure rules out a budget of 0', failed: 1, budget: 0, settled: true },
  { why: 'clean cases never show a budget of 0', failed: 0, budget: 0, settled: false },
  { why: 'too few clean cases', failed: 0, budget: 0.05, settled: false },
  { why: 'far over', failed: 16, budget: 0.05, settled: true },
])('isSettled: $why', ({ failed, budget, settled }) => {
  expect(isSettled({ failed, judged: 32, size: 1000, budget })).toBe(settled)
})
