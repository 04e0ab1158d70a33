import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { caseSet } from '../../src/cases/case-set.js'
import { SeenTexts } from '../../src/cases/seen-texts.js'
import { template } from '../../src/cases/template.js'
import { withContext } from '../../src/core/context.js'
import { inputsOf, numbered, tally } from './numbered.js'

const [x, y, z] = [numbered('x', 1000), numbered('y', 1000), numbered('z', 1000)]
const billion = template('{x} {y} {z}', { x, y, z })

function shareKept(before, after) {
  const kept = new Set(inputsOf(after))
  return inputsOf(before).filter((input) => kept.has(input)).length / before.size
}

describe('a sample of a template', () => {
  test('is as large as it can be, holds no duplicate and nothing foreign', () => {
    const words = fc.array(fc.constantFrom('', 'a', 'b', 'ab', 'ba', 'c'), { minLength: 1 })
    fc.assert(
      fc.property(words, words, fc.integer({ min: 1, max: 80 }), fc.integer(), (p, q, n, seed) => {
        const cases = template('{p}{q1}{q2}', { p, q: [...q, 'd', 'e'] })
        const sample = inputsOf(cases.sample(n, seed))
        expect(new Set(sample).size).toBe(sample.length)
        expect(sample).toHaveLength(Math.min(n, cases.size))
        expect(inputsOf(cases)).toEqual(expect.arrayContaining(sample))
      }),
      { seed: 1 },
    )
  })

  test('stays the same between releases, since snapshots depend on it', () => {
    expect(inputsOf(billion.sample(3, 0))).toMatchInlineSnapshot(`
      [
        "x634 y146 z767",
        "x668 y24 z501",
        "x926 y376 z870",
      ]
    `)
    expect(inputsOf(caseSet(x).sample(3, 0))).toMatchInlineSnapshot(`
      [
        "x321",
        "x679",
        "x996",
      ]
    `)
  })

  test('depends on the seed, which defaults to that of the context', () => {
    expect(shareKept(billion.sample(50, 1), billion.sample(50, 2))).toBe(0)
    expect([...withContext({ seed: 7 }, () => billion.sample(5))]).toEqual([...billion.sample(5, 7)])
  })

  test('does not depend on the order of a list, or on labels', () => {
    const reordered = template('{x} {y} {z}', { z, y: y.toReversed(), x }).label('a')
    expect(inputsOf(reordered.sample(300))).toEqual(inputsOf(billion.sample(300)))
  })

  test('starts every larger sample', () => {
    expect(inputsOf(billion.sample(600)).slice(0, 300)).toEqual(inputsOf(billion.sample(300)))
  })

  test.each([
    { why: 'a short list', length: 9, others: 1000, least: 0.86 },
    { why: 'a long list', length: 2000, others: 1000, least: 0.99 },
    { why: 'a template hardly larger than the sample', length: 20, others: 9, least: 0.9 },
  ])('survives a new word in $why', ({ length, others, least }) => {
    const sample = (w) => template('{w1} {y} {z}', { w, y: y.slice(0, others), z: z.slice(0, others) }).sample(1000)
    const words = numbered('w', length)
    expect(shareKept(sample(words), sample(['new', ...words]))).toBeGreaterThan(least)
  })

  test('favours no combination, also of distinct values', () => {
    const sample = template('{w1}{w2}{v} {x} {y}', { w: [...'abcd'], v: [...'uv'], x, y }).sample(48_000)
    const counts = Object.values(tally(inputsOf(sample).map((input) => input.slice(0, 3))))
    expect(counts).toHaveLength(24)
    // 49.7 is the 99.9th percentile of chi-square with 23 degrees of freedom.
    expect(counts.reduce((sum, count) => sum + (count - 2000) ** 2 / 2000, 0)).toBeLessThan(49.7)
  })

  test('works beyond 2^53 cases', () => {
    const vast = template('{x1} {x2} {x3} {x4} {x5} {x6} {x7} {x8}', { x })
    expect(vast.size).toBeGreaterThan(1e23)
    expect(new Set(inputsOf(vast.sample(1000))).size).toBe(1000)
  })

  test('works where nearly every value is taken', () => {
    const names = numbered('x', 12).map((name) => `{${name}}`)
    const sample = template(names.join(''), { x: [...'abcdefghijkl'] }).sample(500)
    expect(tally(inputsOf(sample).map((input) => new Set(input).size))).toEqual({ 12: 500 })
  })

  test('ends when map() leaves few distinct inputs', () => {
    expect(billion.map(({ meta }) => meta.x.length).sample(10).size).toBe(3)
  })
})

describe('a filtered template', () => {
  test('is sampled without being listed', () => {
    const sample = billion.filter(({ meta }) => meta.x.endsWith('7')).sample(500)
    expect(tally([...sample].map(({ meta }) => meta.x.at(-1)))).toEqual({ 7: 500 })
  })

  test('gives up its only case', () => {
    const cases = template('{x} {y}', { x, y: y.slice(0, 400) }).filter(({ input }) => input === 'x999 y399')
    expect(inputsOf(cases.sample(5))).toEqual(['x999 y399'])
  })

  test('says so when it is too large to search or to count', () => {
    const none = billion.filter(() => false)
    expect(() => [...none.sample(1)]).toThrow("Filter the slots' lists")
    expect(() => none.size).toThrow('Take a sample(n) first')
  })
})

describe('a sample of a list', () => {
  test('survives reordering, relabelling and new rows', () => {
    const sample = caseSet(x).sample(100)
    expect(inputsOf(caseSet(x.toReversed()).label('a').sample(100))).toEqual(inputsOf(sample))
    expect(shareKept(sample, caseSet([...y.slice(0, 50), ...x]).sample(100))).toBeGreaterThan(0.85)
  })

  test('drops duplicate rows, but not one that expects something else', () => {
    const rows = ['a', 'a', { input: 'a', label: 1 }, { input: 'a', label: 1 }, { input: 'a', notLabel: 1 }]
    expect(caseSet(rows).sample(10).size).toBe(3)
  })

  test('draws from joined lists as from one', () => {
    expect(inputsOf(caseSet(x).concat(['a', 'b']).sample(50))).toEqual(inputsOf(caseSet(['a', 'b', ...x]).sample(50)))
  })
})

test('SeenTexts tells new texts from old ones as it grows', () => {
  const seen = new SeenTexts()
  const texts = ['', '\0', ...numbered('text ', 200_000)]
  expect(texts.every((text) => seen.add(text))).toBe(true)
  expect(texts.some((text) => seen.add(text))).toBe(false)
})
