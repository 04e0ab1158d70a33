import { describe, expect, test } from 'vitest'
import { config, spec, userProject } from '../user-project.js'

const SPEC = 'model-specs/a.spec.ts'
const tone = `const tone = (text) => (text.includes('good') ? 'positive' : 'negative')`
const projectOf = (body, files = {}) => userProject({ [SPEC]: spec(`${tone}\n${body}`), ...files })

/** Runs the tests in one process, and gives its exit code and each test's state and message. */
async function statesOf(body) {
  const { code, tests } = await projectOf(body).vitestTests()
  return {
    code,
    tests: tests.map(({ title, status, failureMessages }) => ({ title, status, message: failureMessages.join() })),
  }
}

describe('budgets', () => {
  const cases = `['good', 'so good', 'very good', 'fine']`

  test('a met budget exits 0, prints the table and writes the run file', async () => {
    const project = projectOf(
      `describe('words', () => test('praise', () => expect(tone).mft(${cases}, { label: 'positive', maxFailureRate: 0.25 })))`,
    )
    const { code, output } = await project.vitest()
    expect(code).toBe(0)
    expect(output).toMatch(/capability +MFT\n words +✓ 25\.0% of 4/)
    expect(project.json('.model-specs/run.json')).toMatchObject({
      formatVersion: 1,
      errors: [],
      checks: [
        {
          file: SPEC,
          name: 'words > praise',
          capability: 'words',
          model: 'tone',
          budget: 0.25,
          seed: 0,
          failed: 1,
          total: 4,
          passed: true,
        },
      ],
    })
    expect(project.read('.model-specs/.gitignore')).toBe('*\n')
    expect(project.read('.model-specs/report.html')).toContain('praise')
  })

  test("a missed budget exits 1, with the rate, the cases and the user's line", async () => {
    const { code, output } = await projectOf(`test('case', async () => {
      await expect(tone, 'my note').inv(['a good day', 'a bad day'], (text) => text.replace('good', 'nice'), { maxFailureRate: 0.02 })
    })`).vitest()
    expect(code).toBe(1)
    expect(output).toContain('my note: INV case: 1 of 1 failed, 100% (20.7–100%), budget 2%. 1 skipped')
    expect(output).toContain('positive → negative   a [good → nice] day')
    expect(output).toMatch(/❯ model-specs\/a\.spec\.ts:5:\d+/)
    expect(output).not.toContain('dist/')
  })

  test('.not, test.fails and reportOnly each let a miss pass', async () => {
    const miss = `mft(['bad'], { label: 'positive'`
    const project = projectOf(`
      test('not', () => expect(tone).not.${miss} }))
      test.fails('fails', () => expect(tone).${miss} }))
      test('reportOnly', () => expect(tone).${miss}, reportOnly: true }))
      test.fails('both', () => expect(tone).${miss}, reportOnly: true }))
      test('rejects', () => expect(expect(tone).${miss} })).rejects.toThrow('1 of 1 failed'))`)
    const { code, output } = await project.vitest()
    expect(code).toBe(0)
    expect(output).toContain('Missed a limit without failing a test')
  })

  test('a met budget fails under .not, and a soft miss lets the test go on', async () => {
    const { code, tests } = await statesOf(`
      test('not', () => expect(tone).not.mft(['good'], { label: 'positive' }))
      test('soft', async () => {
        await expect.soft(tone).mft(['bad one'], { label: 'positive' })
        await expect.soft(tone).mft(['bad two'], { label: 'positive' })
      })
      test('soft pass', async () => { await expect.soft(tone).mft(['good'], { label: 'positive' }) })`)
    expect(code).toBe(1)
    expect(tests).toMatchObject([
      { status: 'failed', message: expect.stringContaining('expects a miss') },
      { status: 'failed', message: expect.stringMatching(/bad one.*bad two/s) },
      { status: 'passed' },
    ])
  })
})

describe('a check that cannot be judged', () => {
  const answering = (answer) => `() => (${answer})`
  const declared = `defineModel({ name: 'd', labels: ['positive', 'negative'], predict: (texts) => texts.map(tone) })`
  const batch = (predict) => `defineModel({ name: 'd', predict: ${predict} })`
  const mft = (more = '') => `mft(['good', 'bad'], { label: 'positive', BUDGET ${more} })`
  const errors = [
    {
      why: 'a NaN score',
      model: answering(`{ label: 'positive', scores: { positive: NaN } }`),
      call: mft(),
      says: 'not a finite number',
    },
    {
      why: 'an infinite score',
      model: answering(`{ scores: { positive: 1 / 0 } }`),
      call: mft(),
      says: 'not a finite number',
    },
    {
      why: 'logits',
      model: answering('{ scores: { a: 3, b: -2 } }'),
      call: `dir(['x'], (t) => t + '!', { direction: 'up', BUDGET })`,
      says: 'apply softmax',
    },
    {
      why: 'too few predictions',
      model: batch(`() => ['positive']`),
      call: mft(),
      says: 'returned 1 prediction for 2 inputs',
    },
    {
      why: 'too many predictions',
      model: batch(`(texts) => [...texts, 'x']`),
      call: mft(),
      says: 'returned 3 predictions for 2 inputs',
    },
    {
      why: 'an unknown label',
      model: declared,
      call: `mft(['good'], { label: 'postive', BUDGET })`,
      says: 'Did you mean "positive"?',
    },
    { why: 'no cases', model: 'tone', call: `mft([], { label: 'positive', BUDGET })`, says: 'there are no cases' },
    {
      why: 'every case skipped',
      model: 'tone',
      call: `inv(['good'], () => undefined, { BUDGET })`,
      says: 'every case was skipped',
    },
    { why: 'fewer than minCases', model: 'tone', call: mft('minCases: 3'), says: 'minCases is 3' },
    { why: 'a budget of 5', model: 'tone', call: mft('maxFailureRate: 5'), says: 'For 5%, write 0.05' },
    { why: 'an unknown option', model: 'tone', call: mft('maxFailRate: 0.1'), says: 'Did you mean "maxFailureRate"?' },
    { why: 'a crash', model: `() => { throw new Error('out of memory') }`, call: mft(), says: 'out of memory' },
  ]

  test.each(errors)(
    '$why exits 1, also under .not, a budget of 1, test.fails and reportOnly',
    async ({ model, call, says }) => {
      const withOptions = (options) => call.replace('BUDGET', options)
      const { code, tests } = await statesOf(`const model = ${model}
      test('plain', () => expect(model).${withOptions('')})
      test('not', () => expect(model).not.${withOptions('')})
      test('budget of 1', () => expect(model).${withOptions('maxFailureRate: 1,')})
      test.fails('test.fails', () => expect(model).${withOptions('')})
      test('reportOnly', () => expect(model).${withOptions('reportOnly: true,')})`)
      expect(code).toBe(1)
      expect(tests).toMatchObject(Array(5).fill({ status: 'failed', message: expect.stringContaining(says) }))
    },
  )

  test('is in the run file and the table, as is a spec that does not load', async () => {
    const project = projectOf(`test('empty', () => expect(tone).mft([], { label: 'x' }))`, {
      'model-specs/b.spec.ts': `throw new Error('no data file')`,
    })
    expect((await project.vitest()).output).toMatch(/× error[\s\S]*Could not be judged/)
    expect(project.json('.model-specs/run.json').errors).toMatchObject([
      { file: SPEC, name: 'empty', kind: 'mft' },
      { file: 'model-specs/b.spec.ts', message: 'no data file' },
    ])
  })

  test('a matcher outside a test points to check.*', async () => {
    const { code, output } = await projectOf(`beforeAll(() => expect(tone).mft(['good'], { label: 'positive' }))
      test('x', () => {})`).vitest()
    expect(code).toBe(1)
    expect(output).toContain('use check.mft()')
  })
})

test("a forgotten await exits 1 at the user's line, whatever the verdict would have been", async () => {
  const pass = `mft(['good'], { label: 'positive' })`
  const { code, tests } = await statesOf(`test('passing', () => { expect(tone).${pass} })
    test('failing', () => { expect(tone).mft(['bad'], { label: 'positive' }) })
    test('long done', async () => { expect(tone).${pass}; await new Promise((done) => setTimeout(done, 1500)) })
    test('soft', () => { expect.soft(tone).${pass} })
    test.fails('under test.fails', () => { expect(tone).${pass} })
    test('forEach', () => [1].forEach(async () => { await expect(tone).${pass} }))
    test('later', async () => { const pending = expect(tone).${pass}; await Promise.all([pending]) })`)
  expect(code).toBe(1)
  const forgotten = { status: 'failed', message: expect.stringContaining('was not awaited') }
  expect(tests).toMatchObject([...Array(6).fill(forgotten), { status: 'passed' }])
  expect(tests[0].message).toMatch(/a\.spec\.ts:4:/)
})

describe('a timeout', () => {
  const slow = `let calls = 0
    const slow = (text) => { calls++; const end = Date.now() + 5; while (Date.now() < end); return 'positive' }
    const many = Array.from({ length: 100_000 }, (_, index) => 'text ' + index)`

  test.each(['forks', 'threads'])('exits 1 and stops a synchronous model, in %s', async (pool) => {
    const project = projectOf(
      `${slow}
      test('slow', () => expect(slow).mft(many, { label: 'positive' }))
      test.fails('under test.fails', () => expect(slow).mft(many, { label: 'positive' }))
      test('stopped', { timeout: 60_000 }, async () => {
        const before = calls
        await new Promise((done) => setTimeout(done, 200))
        expect(calls).toBe(before)
      })`,
      { 'vitest.config.ts': config('{ timeout: 700 }', `pool: '${pool}'`) },
    )
    const { code, output } = await project.vitest()
    expect(code).toBe(1)
    expect(output).toContain('2 failed | 1 passed')
    expect(output).not.toContain('Unhandled')
    expect(project.json('.model-specs/run.json').errors).toMatchObject(
      Array(2).fill({ kind: 'mft', message: expect.stringContaining('timed out in 700ms') }),
    )
  })

  test('leaves a retry free to pass, and only that try is recorded', async () => {
    const project = projectOf(`${slow}
      let tries = 0
      test('retried', { retry: 1, timeout: 4000 }, () => expect(slow).mft(tries++ ? ['one'] : many, { label: 'positive' }))`)
    expect((await project.vitest()).code).toBe(0)
    expect(project.json('.model-specs/run.json')).toMatchObject({ errors: [], checks: [{ total: 1 }] })
  })
})

test('each check is recorded under its own test: concurrent, repeated or named alike', async () => {
  const project = projectOf(`
    const after = (ms) => async (text) => { await new Promise((done) => setTimeout(done, ms)); return tone(text) }
    describe.concurrent('at once', () => {
      test('slow', async () => {
        await expect(after(200)).mft(['good'], { label: 'positive' })
        await expect(tone).mft(['good', 'good!'], { label: 'positive' })
        await expect(tone).mft(['good'], { label: 'positive', name: 'last' })
      })
      test('quick', () => expect(after(1)).mft(['good', 'good.', 'good?'], { label: 'positive' }))
    })
    test('twin', () => expect(tone).mft(['good'], { label: 'positive' }))
    test('twin', () => expect(tone).mft(['good'], { label: 'positive' }))
    let round = 0
    test('repeated', { repeats: 2 }, () => expect(tone).mft([round++ === 1 ? 'bad' : 'good'], { label: 'positive' }))
    const inTurn = (...rounds) => () => expect(tone).mft(rounds.shift(), { label: 'positive' })
    test('not retried', { repeats: 1, retry: { count: 1, condition: /timed out/ } }, inTurn(['bad'], ['good']))
    test.fails('known to miss, after an error', { retry: 1 }, inTurn([], ['bad']))
    test.fails('late twice', { retry: 1, timeout: 300 }, () => expect(after(900)).mft(['bad'], { label: 'positive' }))`)
  expect((await project.vitest()).code).toBe(1)
  expect(project.json('.model-specs/run.json').checks.map(({ name, total, passed }) => [name, total, passed])).toEqual([
    ['at once > slow', 1, true],
    ['at once > slow #2', 2, true],
    ['at once > slow > last', 1, true],
    ['at once > quick', 3, true],
    ['twin', 1, true],
    ['twin (2)', 1, true],
    ['repeated', 1, false],
    ['not retried', 1, false],
    ['known to miss, after an error', 1, false],
  ])
  expect(project.json('.model-specs/run.json').checks.at(-1).expectedToMiss).toBe(true)
  expect(project.json('.model-specs/run.json').errors).toMatchObject([{ name: 'late twice' }])
})

test("users' text stays text in the terminal and in a CI log", async () => {
  const TEXT = 'x\n::error::boom \u001b[2J ##[error]boom'
  const project = projectOf(`
    test('failing', () => expect(tone).mft([process.env.TEXT], { label: 'positive' }))
    test('throwing', () => expect((text) => { throw new Error(text) }).mft([process.env.TEXT], { label: 'positive' }))`)
  const { code, stdout, raw } = await project.vitest([], { TEXT })
  expect(code).toBe(1)
  expect(stdout).toContain('Model specs')
  expect(raw).not.toMatch(/^\s*::error|##\[/m)
  expect(raw).not.toContain('\u001b[2J')
})
