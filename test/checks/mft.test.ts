import { expect, test } from 'vitest'
import { check } from '../../src/checks/check.js'
import { mapLabels } from '../../src/models/map-labels.js'

const fails = async (answer, options, testCase = 'text') =>
  (await check.mft(() => answer, [testCase], options)).failed === 1

test.each([
  { why: 'the label', answer: 'a', options: { label: 'a' }, fails: false },
  { why: 'another label', answer: 'b', options: { label: 'a' }, fails: true },
  { why: 'one of a list', answer: 'b', options: { label: ['a', 'b'] }, fails: false },
  { why: 'a number against its text', answer: '0', options: { label: 0 }, fails: false },
  { why: 'the forbidden label', answer: false, options: { notLabel: false }, fails: true },
  { why: 'among several labels', answer: { labels: ['a', 'b'] }, options: { label: 'b' }, fails: false },
  { why: 'forbidden, among several', answer: { labels: ['a', 'b'] }, options: { notLabel: 'b' }, fails: true },
  {
    why: 'a top score under the threshold',
    answer: { labels: [], scores: { a: 0.4, b: 0.1 } },
    options: { label: 'a' },
    fails: true,
  },
  {
    why: 'output in another order',
    answer: { output: { a: 1, b: 2 } },
    options: { output: { b: 2, a: 1 } },
    fails: false,
  },
  { why: 'output of another type', answer: { output: { a: '1' } }, options: { output: { a: 1 } }, fails: true },
  { why: 'a null output', answer: { output: null }, options: { output: null }, fails: false },
  {
    why: 'an unusable answer, under notLabel',
    answer: { label: 'Hmm', invalid: 'no label' },
    options: { notLabel: 'a' },
    fails: true,
  },
  {
    why: "the case's own label wins",
    answer: 'b',
    options: { label: 'a' },
    testCase: { input: 'x', label: 'b' },
    fails: false,
  },
  {
    why: 'passes reads the label itself',
    answer: 'in Oslo',
    options: { passes: (p, c) => p.label.includes(c.label) },
    testCase: { input: 'x', label: 'Oslo' },
    fails: false,
  },
  { why: 'passes on top of a label', answer: 'a', options: { label: 'a', passes: async () => false }, fails: true },
])('$why', async (row) => expect(await fails(row.answer, row.options, row.testCase)).toBe(row.fails))

test('the result counts, and lists every failure with the surest first', async () => {
  const model = (text) => ({ scores: { no: Number(text), yes: 1 - Number(text) } })
  const result = await check.mft(model, ['0.6', '0.1', { input: '0.9', meta: { row: 3 } }, '0.1'], { label: 'yes' })
  expect(result).toMatchObject({
    kind: 'mft',
    total: 4,
    failed: 2,
    skipped: 0,
    failureRate: 0.5,
    passed: false,
    queries: 4,
  })
  expect(result.interval).toEqual([expect.closeTo(0.15, 2), expect.closeTo(0.85, 2)])
  expect(result.failures).toMatchObject([{ input: '0.9', expected: 'yes', meta: { row: 3 } }, { input: '0.6' }])
})

test("passes' reason is the failure's", async () => {
  const { failures } = await check.mft(() => 'a', ['x'], { passes: () => ({ pass: false, reason: 'too short' }) })
  expect(failures[0].reason).toBe('too short')
})

test('truncated inputs are counted, through mapLabels too', async () => {
  const model = mapLabels((text) => ({ label: 'a', truncated: text.length > 3 }), { a: 'b' })
  expect((await check.mft(model, ['one', 'three', 'three', 'seven'], { label: 'b' })).truncated).toBe(2)
})

test.each([
  { why: 'no expectation', answer: 'a', options: {}, says: 'does not know the right answer to "text"' },
  { why: 'passes returns nothing', answer: 'a', options: { passes() {} }, says: 'passes returned undefined' },
  {
    why: 'a label that no score has',
    answer: { scores: { yes: 1, no: 0 } },
    options: { notLabel: 'noo' },
    says: 'Did you mean "no"?',
  },
  {
    why: 'a label in other letter case',
    answer: 'YES',
    options: { label: 'yes', maxFailureRate: 1 },
    says: 'Did you mean "YES"?',
  },
  {
    why: 'a label on a regression',
    answer: { score: 0.9 },
    options: { notLabel: 'toxic' },
    says: 'has no label "toxic"',
  },
  {
    why: 'a label on an output',
    answer: { output: 'toxic' },
    options: { notLabel: 'toxic' },
    says: 'has no label "toxic"',
  },
  {
    why: 'one of a list in other letter case',
    answer: 'a',
    options: { notLabel: ['A', 'B'] },
    says: 'Did you mean "a"?',
  },
  { why: 'an empty list of labels', answer: 'a', options: { label: [] }, says: 'label must be a label or a list' },
])('cannot be judged: $why', ({ answer, options, says }) => expect(fails(answer, options)).rejects.toThrow(says))

test('a promise or a value in place of the model is an error', async () => {
  await expect(
    check.mft(
      Promise.resolve(() => 'a'),
      ['x'],
      { label: 'a' },
    ),
  ).rejects.toThrow('Await it first')
  await expect(check.mft('bert', ['x'], { label: 'a' })).rejects.toThrow('"bert" is not a model')
})

test('a function that hands back one object each time is judged by each answer', async () => {
  const answer = { scores: {} }
  const model = (text) => Object.assign(answer.scores, { yes: Number(text), no: 1 - Number(text) }) && answer
  expect((await check.mft(model, ['0', '0.1', '1'], { label: 'yes' })).failed).toBe(2)
})
