import { spawn } from 'node:child_process'
import { cpSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { providedOf } from '../../src/vitest/options.js'
import { modelSpecs } from '../../src/vitest/plugin.js'
import { isSpecFile } from '../../src/vitest/provided.js'
import { config, plainEnv, spec, userProject } from '../user-project.js'

const check = (title, options = '') =>
  `test('${title}', () => expect((text) => text).mft(['yes', 'no'], { label: 'yes', maxFailureRate: 0.5, ${options} }))`
const timeoutIs = (ms) => `test('timeout', ({ task }) => expect(task.timeout).toBe(${ms}))`
const namesIn = (project) => project.json('.model-specs/run.json').checks.map(({ name }) => name)

describe('the rest of the project', () => {
  const unitTests = `import { expect, test, vi } from 'vitest'
    ${timeoutIs(1234)}
    const withFixture = test.extend({ answer: async ({}, use) => use(42) })
    withFixture('fixtures', ({ answer }) => expect(answer).toBe(42))
    test.fails('test.fails', () => expect(1).toBe(2))
    test('own setup', () => expect(globalThis.ownSetup).toBe(true))
    test('no meta', ({ task }) => expect(task.meta).toEqual({}))
    test('fake timers', () => { vi.useFakeTimers(); expect(vi.getTimerCount()).toBe(0); vi.useRealTimers() })
    test('snapshots', () => expect('x').toMatchInlineSnapshot('"x"'))`
  const files = { 'own-setup.ts': 'globalThis.ownSetup = true', 'src/a.test.ts': unitTests, 'src/z.test.ts': unitTests }
  const own = `testTimeout: 1234, setupFiles: ['own-setup.ts']`

  test('a run of unit tests alone prints and writes nothing of ours', async () => {
    const project = userProject({ ...files, 'vitest.config.ts': config('', own) })
    const { code, output } = await project.vitest()
    expect(code).toBe(0)
    expect(output).toContain('Test Files  2 passed')
    expect(output).not.toContain('Model specs')
    expect(project.has('.model-specs')).toBe(false)
  })

  test.each([`pool: 'forks'`, `pool: 'threads', isolate: false, maxWorkers: 1`, `pool: 'vmThreads'`])(
    'unit tests keep their timeout and specs get the long one, with %s',
    async (pool) => {
      const specs = spec(`${timeoutIs(600_000)}\n${check('t')}`)
      const project = userProject({
        ...files,
        'model-specs/a.spec.ts': specs,
        'deep/model-specs/b.spec.ts': specs,
        'vitest.config.ts': config('', `${own}, ${pool}`),
      })
      const { code, output } = await project.vitest()
      expect(code, output).toBe(0)
      expect(namesIn(project)).toEqual(['t', 't'])
    },
  )

  test('configured reporters still report, and JSON and JUnit carry the rate', async () => {
    const project = userProject({
      'model-specs/a.spec.ts': spec(check('t')),
      'vitest.config.ts': config(
        '',
        `reporters: [['json', { outputFile: 'out.json' }], ['junit', { outputFile: 'junit.xml' }]]`,
      ),
    })
    const { stdout } = await project.vitest()
    const [{ meta }] = project.json('out.json').testResults[0].assertionResults
    expect(meta.modelSpecs).toMatchObject([{ kind: 'mft', failureRate: 0.5, budget: 0.5 }])
    expect(project.read('junit.xml')).toContain('<property name="mft" value="t: 1 of 2 failed, 50.0%')
    expect(stdout).toContain('Model specs')
  })

  test('projects keep their own settings and snapshots, and share one summary', async () => {
    const project = userProject({
      'model-specs/a.spec.ts': spec(check('t', 'snapshot: true')),
      'src/a.test.ts': `import { expect, test } from 'vitest'
        ${timeoutIs(5000)}
        test('no matchers', () => expect(() => expect(1).mft).toThrow('Invalid Chai property'))`,
      'vitest.config.ts': `import { modelSpecs } from 'vitest-model-specs/plugin'
        const specs = (name, seed) => ({ plugins: [modelSpecs({ seed })], test: { name, include: ['model-specs/*'] } })
        export default { test: { projects: [specs('a', 1), specs('b', 2), { test: { name: 'unit', include: ['src/*'] } }] } }`,
    })
    const { code, output } = await project.vitest()
    expect(code, output).toBe(0)
    expect(output.match(/Model specs/g)).toHaveLength(1)
    expect(project.json('.model-specs/run.json').checks).toMatchObject([
      { project: 'a', seed: 1 },
      { project: 'b', seed: 2 },
    ])
    await project.vitest(['--project', 'a', '-u'])
    expect(project.json('.model-specs/run.json').partial).toBe('only the project a')
    expect(Object.keys(project.json('model-specs/__snapshots__/a.spec.ts.json').checks)).toEqual(['[a] t', '[b] t'])
  })
})

describe('options', () => {
  test('apply to each check, whose own win', async () => {
    const project = userProject({
      'out/mine.txt': 'not ours to ignore',
      'evals/a.test.ts': spec(`${timeoutIs(7777)}
        test('inherits', () => expect((text) => text).mft(['yes', 'no'], { label: 'yes' }))
        ${check('own', 'seed: 3, snapshot: false')}
        test('check.*', async () => expect((await check.mft(() => 'no', ['x'], { label: 'yes' })).budget).toBe(0.6))
        test('no cache', () => expect(defineModel({ version: '1', predict: (texts) => texts })).mft(['a'], { label: 'a' }))`),
      'vitest.config.ts': config(
        `{ seed: 9, maxFailureRate: 0.6, snapshot: true, cache: false, timeout: 7777, include: ['./evals/**'], outputDir: 'out' }`,
      ),
    })
    const { code, output } = await project.vitest()
    expect(code, output).toBe(0)
    const [inherits, own] = project.json('out/run.json').checks
    expect(inherits).toMatchObject({ seed: 9, budget: 0.6, snapshot: { state: 'written' } })
    expect(own).toMatchObject({ seed: 3, budget: 0.5 })
    expect(own.snapshot).toBeUndefined()
    expect(project.read('out/.gitignore')).not.toContain('*')
    expect(project.has('out/cache')).toBe(false)
  })

  test('include takes absolute globs, whatever signs the root has', () => {
    const root = resolve('/my (é) project')
    const provided = providedOf({ include: [join(root, 'evals/**'), `!${join(root, 'evals/unit/**')}`] }, root)
    const isSpec = (file) => isSpecFile(provided, join(root, file))
    expect(['evals/a b.ts', 'evals/unit/a.ts', 'src/a.ts'].map(isSpec)).toEqual([true, false, false])
  })

  test.each([
    [{ maxFailureRate: 5 }, 'For 5%, write 0.05'],
    [{ outDir: 'x' }, 'Did you mean "outputDir"?'],
    [{ snapshot: { strikt: true } }, 'Did you mean "strict"?'],
  ])('%j is refused', (options, message) => {
    expect(() => modelSpecs(options)).toThrow(message)
  })
})

describe('partial runs', () => {
  const three = Object.fromEntries(
    ['a', 'b', 'c'].map((name) => [`model-specs/${name}.spec.ts`, spec(`${check(name)}\n${check(`${name}2`)}`)]),
  )

  test('merged shards give the files of a single run', async () => {
    const project = userProject(three)
    await project.vitest()
    const single = [project.read('.model-specs/run.json'), project.read('.model-specs/report.html')]
    for (const shard of ['1/2', '2/2']) await project.vitest([`--shard=${shard}`, '--reporter=blob'])
    expect(project.json('.model-specs/run.json').partial).toBe('shard 2 of 2')
    // Vitest 4 merges only where the shards ran.
    const merger = project.has('.vitest-reports') ? project : userProject(three)
    if (merger !== project) cpSync(join(project.folder, '.vitest'), join(merger.folder, '.vitest'), { recursive: true })
    expect((await merger.vitest(['--merge-reports'])).code).toBe(0)
    expect([merger.read('.model-specs/run.json'), merger.read('.model-specs/report.html')]).toEqual(single)
  })

  test('a filtered run holds only what ran, and says so', async () => {
    const project = userProject(three)
    await project.vitest(['model-specs'])
    expect(project.json('.model-specs/run.json').partial).toBeUndefined()
    await project.vitest(['b.spec', '-t', 'b2'])
    expect(namesIn(project)).toEqual(['b2'])
    expect(project.json('.model-specs/run.json').partial).toBe(
      '2 spec files did not run, 1 test was skipped or filtered out',
    )
  })

  test('a watch rerun holds only the file that changed', async () => {
    const project = userProject(three)
    const watcher = spawn(process.execPath, [join(project.folder, 'node_modules/vitest/vitest.mjs'), '--watch'], {
      cwd: project.folder,
      env: plainEnv(),
      stdio: 'ignore',
    })
    onTestFinished(() => new Promise((resolve) => watcher.once('exit', resolve).kill()))
    const patience = { timeout: 90_000, interval: 200 }
    await vi.waitFor(() => expect(namesIn(project)).toHaveLength(6), patience)
    project.write({ 'model-specs/b.spec.ts': spec(check('edited')) })
    await vi.waitFor(() => expect(namesIn(project)).toEqual(['edited']), patience)
    expect(project.json('.model-specs/run.json').partial).toBe('2 spec files did not run')
  })
})

describe('reports', () => {
  test('GitHub Actions gets a job summary', async () => {
    const project = userProject({ 'model-specs/a.spec.ts': spec(check('summarised')) })
    await project.vitest([], { GITHUB_STEP_SUMMARY: join(project.folder, 'summary.md') })
    expect(project.read('summary.md')).toMatch(/Model specs[\s\S]*summarised/)
  })

  test.each([
    { gate: 'passed', options: '', code: 0 },
    { gate: 'failed', options: `notLabel: 'yes'`, code: 1 },
  ])('that cannot be written leave the exit code of a $gate gate', async ({ options, code }) => {
    const project = userProject({
      'model-specs/a.spec.ts': spec(check('t', options)),
      '.model-specs': 'a file in the way',
    })
    const run = await project.vitest()
    expect(run.code).toBe(code)
    expect(run.output).toContain('Could not write the report')
  })
})

test('the summary counts cache hits, and the command shows and clears the cache', async () => {
  const project = userProject({
    'model-specs/a.spec.ts': spec(`const model = defineModel({ name: 'echo', version: '1', predict: (texts) => texts })
      test('t', () => expect(model).mft(['a', 'b', 'c'], { notLabel: 'z' }))`),
  })
  expect((await project.vitest()).output).not.toContain('cache hit')
  expect((await project.vitest()).output).toContain('3 predictions (3 cache hits)')
  expect((await project.cli(['cache'])).output).toContain('echo: 3 predictions')
  expect(await project.cli(['cache', 'clear', '--model', 'eko'])).toMatchObject({
    code: 2,
    output: expect.stringContaining('Use one of echo'),
  })
  expect((await project.cli(['cache', 'clear'])).code).toBe(0)
  expect((await project.cli(['cache'])).output).toContain('No predictions are cached')
  expect(await project.cli(['cahce'])).toMatchObject({
    code: 2,
    output: expect.stringContaining('Did you mean "cache"?'),
  })
})
