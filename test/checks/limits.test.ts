import { describe, expect, test } from 'vitest'
import { template } from '../../src/cases/template.js'
import { check } from '../../src/checks/check.js'
import { createRandom } from '../../src/core/random.js'

const range = (count) => [...Array(count).keys()]

/** A check of `total` cases, of which the first `failed` fail. */
const rated = (failed, total, options) =>
  check.mft((index) => index >= failed, range(total), { label: true, ...options })

describe('the budget', () => {
  test.each([
    { why: 'exactly on budget', failed: 7, options: { maxFailureRate: 0.07 }, passed: true },
    { why: 'one case over', failed: 8, options: { maxFailureRate: 0.07 }, passed: false },
    { why: 'is 0 by default', failed: 1, options: {}, passed: false },
    { why: 'stays 0 where no snapshot is compared', failed: 1, options: { snapshot: true }, passed: false },
  ])('$why', async ({ failed, options, passed }) => expect((await rated(failed, 100, options)).passed).toBe(passed))

  test('with confidence, 59 clean cases show 5% and 58 do not', async () => {
    const options = { maxFailureRate: 0.05, confidence: 0.95 }
    expect((await rated(0, 59, options)).passed).toBe(true)
    expect((await rated(0, 58, options)).missed).toEqual([expect.stringContaining('it takes 59 cases')])
    await expect(rated(0, 59, { confidence: 0.95 })).rejects.toThrow('needs a maxFailureRate above 0')
  })

  test('maxSkipRate allows exactly its share', async () => {
    const skipping = (maxSkipRate) =>
      check.inv(
        () => 'a',
        range(10),
        (n) => (n < 3 ? undefined : -n),
        { maxSkipRate },
      )
    expect((await skipping(0.3)).skipped).toBe(3)
    await expect(skipping(0.29)).rejects.toThrow('30.0% of the cases were skipped')
  })

  test('a large template is sampled to 1,000, and the result says so', async () => {
    const cases = template('{a} {b}', { a: range(50), b: range(50) })
    const judged = (options) => check.mft(() => 'a', cases, { label: 'a', ...options })
    expect(await judged()).toMatchObject({ total: 1000, sampledFrom: 2500 })
    expect((await judged({ sample: Number.POSITIVE_INFINITY })).total).toBe(2500)
  })
})

describe('earlyStop', () => {
  const options = { maxFailureRate: 0.05, earlyStop: true }

  test.each([
    { failed: 100, passed: true },
    { failed: 2000, passed: false },
  ])('settles $failed failures in 10,000 within 1,000 queries', async ({ failed, passed }) => {
    for (const seed of range(10)) {
      const result = await rated(failed, 10_000, { ...options, seed })
      expect(result).toMatchObject({
        passed,
        total: result.queries,
        stoppedEarly: { remaining: 10_000 - result.total },
      })
      expect(result.queries).toBeLessThanOrEqual(1000)
    }
  })

  test("gives the full run's verdict at the edge of the budget", async () => {
    for (const seed of range(10)) {
      expect((await rated(50, 1000, { ...options, seed })).passed).toBe(true)
      expect((await rated(51, 1000, { ...options, seed })).passed).toBe(false)
    }
  })

  test('never passes a budget of 0 early, and stops soon after its first failure', async () => {
    expect((await rated(0, 500, { earlyStop: true })).total).toBe(500)
    expect((await rated(250, 500, { earlyStop: true })).total).toBe(8)
  })

  test('goes on until minCases and confidence are met, and judges everything with by', async () => {
    expect((await rated(0, 5000, { ...options, minCases: 2000 })).total).toBeGreaterThanOrEqual(2000)
    expect((await rated(0, 5000, { ...options, confidence: 0.9999999 })).passed).toBe(true)
    const cases = range(500).map((input) => ({ input, label: 'a' }))
    expect((await check.mft(() => 'a', cases, { ...options, by: 'label' })).total).toBe(500)
  })
})

describe('by', () => {
  const cases = template('{team} {number}', { team: ['red', 'green', 'blue'], number: range(40) })
  const failing = { red: 12, green: 4, blue: 0 }
  const model = (text) => Number(text.split(' ')[1]) >= failing[text.split(' ')[0]]
  const grouped = (options) => check.mft(model, cases, { label: true, by: 'team', ...options })

  test('gives each rate, worst first, and the gap', async () => {
    const { by } = await grouped()
    expect(by.groups.map(({ value, failureRate }) => [value, failureRate])).toEqual([
      ['red', 0.3],
      ['green', 0.1],
      ['blue', 0],
    ])
    expect(by.gap).toBe(0.3)
  })

  test.each([
    { options: { maxGap: 0.3 }, missed: [] },
    { options: { maxGap: 0.29 }, missed: [expect.stringContaining('"red" at 30.0%, "blue" at 0%')] },
    { options: { maxGroupRate: 0.3 }, missed: [] },
    { options: { maxGroupRate: 0.1 }, missed: ['By team, over the maxGroupRate of 10%: "red" at 30.0%.'] },
    { options: { maxGap: 0.3, maxFailureRate: 0.1 }, missed: [expect.stringContaining('over the budget')] },
  ])('$options', async ({ options, missed }) => expect((await grouped(options)).missed).toEqual(missed))

  test('samples evenly, and says when a group is too small to tell', async () => {
    expect((await grouped({ sample: 30 })).by.groups).toMatchObject(Array(3).fill({ total: 10, tooSmall: true }))
  })

  test('never passes for want of groups', async () => {
    await expect(grouped({ by: 'taem' })).rejects.toThrow('Use one of team, number')
    await expect(grouped({ by: undefined, maxGap: 0.1 })).rejects.toThrow('maxGap needs groups')
    await expect(check.mft(model, [{ input: 'red 1', label: true }], { by: 'label', maxGap: 0.1 })).rejects.toThrow(
      'needs two groups',
    )
    await expect(check.inv(model, cases.vary('team'), { by: 'team' })).rejects.toThrow('varies within each group')
  })
})

describe('failures gather on', () => {
  const cases = [...template('{name} {thing}', { name: range(20), thing: range(15) })]

  test('a planted value', async () => {
    const { hotspots } = await check.mft((text) => !text.startsWith('7 '), cases, { label: true })
    expect(hotspots).toMatchObject([{ key: 'name', value: '7', failed: 15, total: 15 }])
  })

  test('nothing in 95% of the results whose failures fall at random', async () => {
    let named = 0
    for (const seed of range(300)) {
      const random = createRandom(seed)
      if ((await check.mft(() => random.next() > 0.15, cases, { label: true })).hotspots.length > 0) named++
    }
    expect(named / 300).toBeLessThanOrEqual(0.05)
  })
})

test('a group limit is an error where a group was not judged, or a case has no group', async () => {
  const cases = ['a', 'b', 'c'].map((team) => ({ input: team, meta: { team } }))
  const options = { by: 'team', maxGap: 0.1 }
  const skipC = (text) => (text === 'c' ? undefined : `${text}!`)
  await expect(check.inv(() => 'x', cases, skipC, options)).rejects.toThrow('every case with team = "c" was skipped')
  await expect(check.mft(() => 'x', [cases[0], 'stray'], { ...options, label: 'x' })).rejects.toThrow(
    'belong to no group',
  )
})

test('earlyStop never passes a check whose full run skips too much', async () => {
  for (const seed of range(10)) {
    const options = { seed, earlyStop: true, maxFailureRate: 0.3, maxSkipRate: 0.1 }
    await expect(
      check.inv(
        () => 'x',
        range(1000),
        (n) => (n < 130 ? undefined : -n),
        options,
      ),
    ).rejects.toThrow('maxSkipRate')
  }
})
