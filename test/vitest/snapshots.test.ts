import { expect, test } from 'vitest'
import { config, spec, userProject } from '../user-project.js'

const SPEC = 'model-specs/a.spec.ts'
const SNAPSHOT = 'model-specs/__snapshots__/a.spec.ts.json'

/** A model that fails the cases numbered in WRONG, on the cases from FROM up to TO. */
const numbered = `
const { WRONG = '0,1,2,3,4,5,6,7,8,9', FROM = 0, TO = 40 } = process.env
const model = (text) => {
  const right = WRONG.split(',').includes(text.slice(5)) ? 0.123456 : 0.876543
  return { scores: { right, wrong: 1 - right } }
}
const cases = Array.from({ length: TO - FROM }, (_, index) => 'case ' + (Number(FROM) + index))
const gate = (options) => () => expect(model).mft(cases, { label: 'right', snapshot: true, ...options })`

const specOf = (body) => spec(`${numbered}\n${body}`)
const TEN_OTHERS = '10,11,12,13,14,15,16,17,18,19'

async function snapshotted(body = `test('t', gate())`, files = {}) {
  const project = userProject({ [SPEC]: specOf(body), ...files })
  expect((await project.vitest()).code).toBe(0)
  return project
}

const keysOf = (project) => Object.keys(project.json(SNAPSHOT).checks)

test('is written when missing: failing cases as text, passing ones as hashes, no score', async () => {
  const project = await snapshotted()
  const text = project.read(SNAPSHOT)
  const { formatVersion, checks } = JSON.parse(text)
  expect(formatVersion).toBe(1)
  expect(checks.t.failing.map(({ input }) => input)).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 8, 9].map((n) => `case ${n}`))
  expect(checks.t.passing.join(' ').split(' ')).toHaveLength(30)
  expect(text).not.toMatch(/case 1\d|0\.12|0\.87/)

  expect((await project.vitest([], { CI: 'true' })).code).toBe(0)
  expect((await project.vitest(['-u'])).code).toBe(0)
  expect(project.read(SNAPSHOT)).toBe(text)
})

test('is refused when missing in CI, even under reportOnly or test.fails', async () => {
  const project = userProject({
    [SPEC]: specOf(`test('a', gate()); test('b', gate({ reportOnly: true })); test.fails('c', gate())`),
  })
  const { code, output } = await project.vitest([], { CI: 'true' })
  expect(code).toBe(1)
  expect(output).toContain('3 failed')
  expect(output).toContain('none is written in CI')
  expect(project.has(SNAPSHOT)).toBe(false)
})

test('fails a model that fixes ten cases and breaks ten others, until -u', async () => {
  const project = await snapshotted(`test('t', gate({ maxFailureRate: 0.25 }))`)
  const before = project.read(SNAPSHOT)
  const { code, output } = await project.vitest([], { WRONG: TEN_OTHERS })
  expect(code).toBe(1)
  expect(output).toMatch(/10 cases got worse since the snapshot[\s\S]*case 10/)
  expect(project.read(SNAPSHOT)).toBe(before)

  expect((await project.vitest(['-u'], { WRONG: TEN_OTHERS })).code).toBe(0)
  expect(project.json(SNAPSHOT).checks.t.failing[0].input).toBe('case 10')
})

test('-u never waives a budget', async () => {
  const project = await snapshotted(`test('t', gate({ maxFailureRate: 0.25 }))`)
  const { code, output } = await project.vitest(['-u'], { WRONG: `0,${TEN_OTHERS}` })
  expect(code).toBe(1)
  expect(output).toContain('11 of 40 failed')
})

test('new, removed and fixed cases are reported and fail nothing, unless it is strict', async () => {
  const project = await snapshotted()
  const changed = { FROM: '5', TO: '43', WRONG: '5,6,7,41' }
  const { code, output } = await project.vitest([], changed)
  expect(code).toBe(0)
  expect(output).toMatch(/Run with -u.*\n +t: 2 fixed, 3 new, 5 removed/)

  project.write({ [SPEC]: specOf(`test('t', gate({ snapshot: { strict: true } }))`) })
  expect((await project.vitest([], changed)).code).toBe(1)
  await project.vitest(['-u'], changed)
  expect((await project.vitest([], changed)).code).toBe(0)
})

test('is stale with under half of its cases in common', async () => {
  const project = await snapshotted()
  expect((await project.vitest([], { FROM: '20', TO: '60' })).code).toBe(0)
  const { code, output } = await project.vitest([], { FROM: '21', TO: '60' })
  expect(code).toBe(1)
  expect(output).toContain('stale: only 19 of its 40 cases')
})

test('maxRegressionRate, alpha and reportOnly let some regressions through, and test.fails does not', async () => {
  const project = await snapshotted(`
    test('rate', gate({ snapshot: { maxRegressionRate: 0.25 } }))
    test('alpha', gate({ snapshot: { alpha: 0.05 } }))
    test('reportOnly', gate({ reportOnly: true }))
    test.fails('known', gate({ maxFailureRate: 0 }))`)
  const statesWith = async (WRONG) => {
    const { tests } = await project.vitestTests({ WRONG })
    return tests.map(({ status }) => status)
  }
  expect(await statesWith(TEN_OTHERS)).toEqual(['passed', 'passed', 'passed', 'failed'])
  expect(await statesWith(`0,1,2,3,4,5,6,7,8,9,${TEN_OTHERS},20`)).toEqual(['failed', 'failed', 'passed', 'failed'])
})

test('redact stores no text, also where the plugin asks for it', async () => {
  const project = await snapshotted(undefined, { 'vitest.config.ts': config('{ snapshot: { redact: true } }') })
  expect(project.read(SNAPSHOT)).not.toContain('case')
  expect((await project.vitest([], { WRONG: '11' })).code).toBe(1)
})

test('an adversarial case that is now wrong unattacked is a regression', async () => {
  const project = await snapshotted(`
    const steady = (text) => (text === process.env.MISSED ? 'wrong' : 'right')
    const labelled = ['first sentence', 'second sentence'].map((input) => ({ input, label: 'right' }))
    test('t', () => expect(steady).adversarial(labelled, { attack: attack.deepWordBug(), snapshot: true }))`)
  const { code, output } = await project.vitest([], { MISSED: 'second sentence' })
  expect(code).toBe(1)
  expect(output).toMatch(/1 case got worse[\s\S]*second sentence/)
})

test('entries of tests that are gone are named, and pruned only by -u on a whole run', async () => {
  const kept = `test('kept', gate())`
  const project = await snapshotted(
    `${kept}; test('old name', gate()); test('skipped', gate({ name: 'n' })); test('broken', gate())`,
  )
  project.write({
    [SPEC]: specOf(
      `${kept}; test.skip('skipped', gate({ name: 'n' })); test('broken', () => { throw new Error('oops') })`,
    ),
  })
  const all = ['broken', 'kept', 'old name', 'skipped > n']

  expect((await project.vitest()).output).toMatch(/no test used.*\n +model-specs\/a\.spec\.ts: old name\n\n/)
  for (const filter of [['-t', 'kept'], ['--shard=1/1'], [`${SPEC}:11`]]) {
    await project.vitest([...filter, '-u'])
    expect(keysOf(project), filter.join(' ')).toEqual(all)
  }
  await project.vitest(['-u'])
  expect(keysOf(project)).toEqual(['broken', 'kept', 'skipped > n'])

  project.write({ [SPEC]: `throw new Error('does not load')` })
  await project.vitest(['-u'])
  expect(keysOf(project)).toHaveLength(3)

  project.write({ [SPEC]: specOf(`test('no snapshot', gate({ snapshot: false, maxFailureRate: 1 }))`) })
  await project.vitest(['-u'])
  expect(project.has(SNAPSHOT)).toBe(false)
})

test('a conflicted snapshot is named and not overwritten, even by -u', async () => {
  const conflicted = '{\n<<<<<<< HEAD\n=======\n>>>>>>> main\n}'
  const project = userProject({ [SPEC]: specOf(`test('t', gate())`), [SNAPSHOT]: conflicted })
  const { code, output } = await project.vitest(['-u'])
  expect(code).toBe(1)
  expect(output).toMatch(/a\.spec\.ts\.json has an unresolved merge conflict/)
  expect(project.read(SNAPSHOT)).toBe(conflicted)
})

test('a snapshot that cannot be written fails the run', async () => {
  const project = userProject({
    [SPEC]: specOf(`import { writeFileSync } from 'node:fs'
      test('t', gate()); afterEach(() => writeFileSync('model-specs/__snapshots__', 'a file in the way'))`),
  })
  const { code, output } = await project.vitest()
  expect(code).toBe(1)
  expect(output).toContain('__snapshots__')
  expect(output).not.toContain('snapshot written')
})

test("a check's own snapshot is not loosened by the plugin's", async () => {
  const project = await snapshotted(undefined, {
    'vitest.config.ts': config('{ snapshot: { maxRegressionRate: 0.5 } }'),
  })
  expect((await project.vitest([], { WRONG: '11' })).code).toBe(1)
})

test('a failure that turns into a skip is no fix, and offsets no regression', async () => {
  const project = await snapshotted(`
    const scored = (text) => {
      const isFirstHalf = parseInt(text.slice(5)) < 20
      const falls = text.endsWith('!') && isFirstHalf !== Boolean(process.env.CHANGED)
      const up = process.env.CHANGED && isFirstHalf ? 0.01 : falls ? 0.2 : 0.9
      return { scores: { up, down: 1 - up } }
    }
    test('t', () => expect(scored).dir(cases, (text) => text + '!', { label: 'up', direction: 'up', snapshot: { alpha: 0.05 } }))`)
  const { code, output } = await project.vitest([], { CHANGED: '1' })
  expect(code).toBe(1)
  expect(output).toContain('20 cases got worse since the snapshot and 0 got better')
})

test('-u keeps the entries of a project that this config lacks', async () => {
  const project = await snapshotted(undefined, { 'vitest.config.ts': config('', `name: process.env.DEVICE ?? 'gpu'`) })
  expect((await project.vitest(['-u'], { DEVICE: 'cpu' })).output).toContain('[gpu] t (of another project')
  expect(keysOf(project)).toEqual(['[cpu] t', '[gpu] t'])
})
