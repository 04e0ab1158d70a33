import { describe, expect, test } from 'vitest'
import { caseSet } from '../../src/cases/case-set.js'
import { groups, isGroupSet } from '../../src/cases/groups.js'
import { template } from '../../src/cases/template.js'
import { inputsOf } from './numbered.js'

const list = caseSet(['a', { input: 'b', label: 'B', meta: { id: 2 } }])

describe('case sets', () => {
  test('label() sets or computes the label, and leaves the set as it was', () => {
    expect([...list.label(['x', 0])].map(({ label }) => label)).toEqual([
      ['x', 0],
      ['x', 0],
    ])
    expect([...list.label(({ input }) => input === 'a')].map(({ label }) => label)).toEqual([true, false])
    expect([...list]).toEqual([{ input: 'a' }, { input: 'b', label: 'B', meta: { id: 2 } }])
  })

  test('map() keeps the rest of a case when it is given an input', () => {
    expect([...list.map(({ input }) => [input, input])][1]).toEqual({ input: ['b', 'b'], label: 'B', meta: { id: 2 } })
    expect([...list.map(({ input }) => ({ input, notLabel: 'N' }))][1]).toEqual({ input: 'b', notLabel: 'N' })
  })

  test('filter() and concat() change the size', () => {
    const cases = list.concat(template('{x}', { x: ['c', 'd'] }), ['e']).filter(({ input }) => input !== 'c')
    expect(inputsOf(cases)).toEqual(['a', 'b', 'd', 'e'])
    expect(cases.size).toBe(4)
  })

  test('a set made from a generator can be walked twice', () => {
    const cases = caseSet(['a', 'b'].values())
    expect([...inputsOf(cases), ...inputsOf(cases)]).toEqual(['a', 'b', 'a', 'b'])
  })

  test.each([
    { why: 'a missing label', run: () => list.label(undefined), says: 'must be a label or a list of labels' },
    {
      why: 'a function with no label',
      run: () => [...list.label(() => undefined)],
      says: 'returned undefined for "a"',
    },
    { why: 'an async map', run: () => [...list.map(async () => 'x')], says: 'returned a promise' },
    { why: 'an async filter', run: () => [...list.filter(async () => false)], says: 'returned a promise' },
    { why: 'a string to concat', run: () => list.concat('abc'), says: '["abc"]' },
    { why: 'a sample of none', run: () => list.sample(0), says: 'the size must be a whole number of at least 1' },
    { why: 'a seed that is no number', run: () => list.sample(1, 'x'), says: 'the seed must be' },
  ])('refuses $why', ({ run, says }) => expect(run).toThrow(says))
})

describe('vary() on rows', () => {
  const row = (input, meta) => ({ input, meta })
  const rows = [
    row('he ran', { pair: 1, gender: 'm' }),
    row('he sat', { pair: 2, gender: 'm' }),
    row('she ran', { pair: 1, gender: 'f' }),
    row('she sat', { pair: 2, gender: 'f' }),
  ]

  test('groups those that agree on the other keys', () => {
    expect(Array.from(caseSet(rows).vary('gender'), inputsOf)).toEqual([
      ['he ran', 'she ran'],
      ['he sat', 'she sat'],
    ])
  })

  test.each([
    { why: 'a row left alone', cases: rows.slice(1), says: 'no partner for 1 row, such as "she ran"' },
    {
      why: 'no key to pair by',
      cases: rows.map(({ input, meta }) => row(input, { gender: meta.gender })),
      says: 'the same meta',
    },
    { why: 'an unknown key', cases: [row('a', { genre: 1 })], says: 'Did you mean "genre"?' },
    { why: 'no meta', cases: ['a', 'b'], says: 'groups()' },
  ])('refuses $why', ({ cases, says }) => expect(() => caseSet(cases).vary('gender')).toThrow(says))
})

describe('groups()', () => {
  test('takes inputs, pairs and cases as members', () => {
    const made = groups([
      ['a', { input: 'b', label: 1 }],
      [
        ['p', 'q'],
        ['q', 'p'],
      ],
    ])
    expect([...made]).toEqual([
      [{ input: 'a' }, { input: 'b', label: 1 }],
      [{ input: ['p', 'q'] }, { input: ['q', 'p'] }],
    ])
    expect([made.size, made.sample(1).size]).toEqual([2, 1])
  })

  test('is told from other lists', () => {
    expect([groups([]), [['a', 'b']], list, null].map(isGroupSet)).toEqual([true, false, false, false])
  })

  test.each([
    { why: 'a flat list', lists: ['ab', 'cd'], says: 'group 1 is "ab"' },
    { why: 'a group of one', lists: [['a', 'b'], ['c']], says: 'group 2' },
  ])('refuses $why', ({ lists, says }) => expect(() => groups(lists)).toThrow(says))
})
