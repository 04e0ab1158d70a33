import { expect, test } from 'vitest'
import { createRandom } from '../../src/core/random.js'
import { isSettled, looks } from '../../src/stats/early-stop.js'
import { upperBound, wilson } from '../../src/stats/intervals.js'
import { fisher, holm, mcnemar } from '../../src/stats/significance.js'

function failuresAmong(total, rate, random) {
  let failed = 0
  for (let index = 0; index < total; index++) if (random.next() < rate) failed++
  return failed
}

function shareOf(trials, key, happens) {
  const random = createRandom(1, key)
  return Array.from({ length: trials }, () => happens(random)).filter(Boolean).length / trials
}

/** Judges a shuffled set with exactly `failures` failing cases, by the tail rule and the cases-left rule. */
function stopEarly(size, failures, budget, random) {
  const allowed = Math.round(size * budget)
  const schedule = looks(size)
  let failed = 0
  for (let judged = 1, look = 0; ; judged++) {
    if (random.next() * (size - judged + 1) < failures - failed) failed++
    if (judged === size) return { judged, passed: failed <= allowed }
    if (judged !== schedule[look]) continue
    look++
    const decided = failed > allowed || failed + size - judged <= allowed
    if (decided || isSettled({ failed, judged, size, budget })) return { judged, passed: failed / judged <= budget }
  }
}

test.each([
  { rate: 0, mean: 243 },
  { rate: 0.01, mean: 398 },
  { rate: 0.04, mean: 7487 },
  { rate: 0.05, mean: 9994 },
  { rate: 0.051, mean: 10_000 },
  { rate: 0.1, mean: 472 },
  { rate: 0.2, mean: 75 },
  { rate: 0.6, mean: 32 },
])('early stop at a true rate of $rate judges about $mean of 10,000 cases', ({ rate, mean }) => {
  const random = createRandom(1, `stop ${rate}`)
  const runs = Array.from({ length: 1500 }, () => stopEarly(10_000, Math.round(10_000 * rate), 0.05, random))
  const measured = runs.reduce((sum, { judged }) => sum + judged, 0) / runs.length
  expect(Math.abs(measured / mean - 1)).toBeLessThan(0.05)
  expect(runs.filter(({ passed }) => passed !== rate <= 0.05).length).toBeLessThanOrEqual(2)
})

test.each([59, 400])('a model just over its budget passes on %d cases 1 time in 20 at most', (total) => {
  const share = shareOf(4000, 'bound', (random) => upperBound(failuresAmong(total, 0.052, random), total, 0.95) <= 0.05)
  expect(share).toBeGreaterThan(0.01)
  expect(share).toBeLessThanOrEqual(0.05)
})

test('the Wilson interval holds the true rate about 95 times in 100', () => {
  const share = shareOf(4000, 'wilson', (random) => {
    const [low, high] = wilson(failuresAmong(400, 0.1, random), 400)
    return low <= 0.1 && 0.1 <= high
  })
  expect(Math.abs(share - 0.95)).toBeLessThan(0.015)
})

function pOfRetraining(breakRate, fixRate, random) {
  return mcnemar(failuresAmong(500, breakRate, random), failuresAmong(500, fixRate, random))
}

test('McNemar calls an equal model worse 1 time in 20 at most, and finds a worse one', () => {
  const falseAlarms = shareOf(4000, 'equal', (random) => pOfRetraining(0.05, 0.05, random) < 0.05)
  expect(falseAlarms).toBeGreaterThan(0.02)
  expect(falseAlarms).toBeLessThanOrEqual(0.05)
  expect(shareOf(500, 'worse', (random) => pOfRetraining(0.1, 0.03, random) < 0.05)).toBeGreaterThan(0.99)
})

test('Holm keeps that rate over 20 checks', () => {
  const share = shareOf(1000, 'holm', (random) =>
    holm(Array.from({ length: 20 }, () => pOfRetraining(0.05, 0.05, random))).some((p) => p < 0.05),
  )
  expect(share).toBeLessThanOrEqual(0.05)
})

test('Fisher and Holm name a value on random failures 1 time in 20 at most', () => {
  const share = shareOf(2000, 'fisher', (random) => {
    const groups = Array.from({ length: 30 }, () => failuresAmong(40, 0.1, random))
    const all = groups.reduce((sum, failed) => sum + failed)
    return holm(groups.map((failed) => fisher(failed, 40, all - failed, 29 * 40))).some((p) => p < 0.05)
  })
  expect(share).toBeLessThanOrEqual(0.05)
})
