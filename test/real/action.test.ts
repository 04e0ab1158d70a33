import { join } from 'node:path'
import { expect, test } from 'vitest'
import { checkOf, range, runOf } from '../report/sample-runs.js'
import { writeFiles } from '../temp-folder.js'
import { fakeGitHub, HEAD, projectWith, runAction } from './action-runner.js'

const MARKER = '<!-- vitest-model-specs model-specs -->'
const good = JSON.stringify(runOf([checkOf()]))
const bad = JSON.stringify(runOf([checkOf({ failing: range(0, 20) })]))
const leaving = (file) => `mkdir -p .model-specs; cp ${file} .model-specs/run.json; touch .model-specs/report.html`

function run(github, inputs, { files, ...rest } = {}) {
  const workspace = projectWith({ 'good.json': good, 'bad.json': bad, ...files })
  return runAction({ workspace, github, inputs: { 'working-directory': 'app', ...inputs }, ...rest })
}

test('one comment is written and then updated, and a failed gate fails the job after all else is done', async () => {
  const quoting = range(1, 151).map((id) => ({ id, user: { login: 'someone', type: 'User' }, body: MARKER }))
  const github = await fakeGitHub(structuredClone(quoting))

  const failed = await run(github, { command: `${leaving('bad.json')}; exit 1` })
  expect(failed).toMatchObject({ passed: false, uploaded: ['report.html', 'report.md', 'run.json'] })
  expect(failed.used['Save predictions'].path).toBe('app/.model-specs/cache')
  expect(failed.used['Save predictions'].key).toContain(failed.used['Restore predictions']['restore-keys'])
  expect(github.comments.at(-1).body).toMatch(/The job failed.*1 of 1 check failed.*Full report/s)

  expect((await run(github, { command: leaving('good.json') })).passed).toBe(true)
  expect(github.comments.slice(0, -1)).toEqual(quoting)
  expect(github.comments.at(-1).body).toMatch(new RegExp(`^${MARKER}\n## ✅ .*commit ${HEAD}`, 's'))
})

test.each([
  { why: 'a read-only token', writeStatus: 403, file: 'good.json', code: 0, says: '::notice' },
  { why: 'an outage', writeStatus: 502, file: 'bad.json', code: 1, says: '::warning' },
])('$why leaves the summary and the verdict', async ({ writeStatus, file, code, says }) => {
  const github = Object.assign(await fakeGitHub(), { writeStatus })
  const job = await run(github, { command: `${leaving(file)}; exit ${code}` })
  expect([job.passed, github.comments]).toEqual([code === 0, []])
  expect(job.summary).toContain('robustness > names')
  expect(job.log).toContain(says)
})

test.each([
  { why: 'crashes', command: 'exit 3' },
  { why: 'writes nothing', command: 'true' },
])('a command that $why fails the job and replaces the old report', async ({ command }) => {
  const github = await fakeGitHub([{ id: 1, user: { type: 'Bot' }, body: `${MARKER}\n## ✅ Model specs` }])
  const job = await run(github, { command }, { files: { '.model-specs/run.json': good } })
  expect(job).toMatchObject({ passed: false, uploaded: [] })
  expect(github.comments).toMatchObject([{ body: expect.stringContaining('left no report') }])
  expect(github.comments[0].body).not.toContain('✅')
})

test('a run with no check fails the job', async () => {
  const files = { 'empty.json': JSON.stringify(runOf([])) }
  const job = await run(await fakeGitHub(), { command: leaving('empty.json') }, { files })
  expect([job.passed, job.log]).toEqual([false, expect.stringContaining('No check was recorded')])
})

test.each([
  { baseline: 'good.json', says: 'Model comparison: significantly worse' },
  { baseline: 'absent.json', says: 'the baseline could not be compared' },
])('with the baseline $baseline, specs that pass still fail the job', async ({ baseline, says }) => {
  const github = await fakeGitHub()
  const job = await run(github, { command: leaving('bad.json'), baseline })
  expect([job.passed, github.comments[0].body]).toEqual([false, expect.stringContaining(says)])
})

test('no comment for an outdated commit, on a push, or when turned off', async () => {
  const github = await fakeGitHub()
  await run(github, { command: 'true', comment: 'false' })
  await run(github, { command: 'true' }, { event: {} })
  github.head = 'c'.repeat(40)
  expect((await run(github, { command: 'true' })).log).toContain('has a newer commit')
  expect(github.comments).toEqual([])
})

test('each name has its own comment, also with a personal token', async () => {
  const github = Object.assign(await fakeGitHub(), { user: { login: 'ci-account', type: 'User' } })
  for (const name of ['a', 'b', 'a']) await run(github, { command: 'true', name })
  expect(github.comments).toHaveLength(2)
})

test('the models’ cache gets a new key only when its files change', async () => {
  const [github, workspace] = [await fakeGitHub(), projectWith()]
  async function keyWith(file) {
    writeFiles(join(workspace, '.cache/huggingface/hub'), { [file]: '' })
    return (await runAction({ workspace, github, inputs: { command: 'true' } })).used['Save models'].key
  }
  const [first, same, other] = [await keyWith('a'), await keyWith('a'), await keyWith('b')]
  expect(first).toMatch(/^model-specs-models-Linux-[\da-f]{40}$/)
  expect([first === same, first === other]).toEqual([true, false])
})

test.each([
  { folder: '.', output: './out', path: 'out/cache' },
  { folder: './app/', output: '../out', path: 'out/cache' },
])('the predictions in $folder and $output are cached under a path with no dots', async ({ folder, output, path }) => {
  const { used } = await run(await fakeGitHub(), { command: 'true', 'working-directory': folder, 'output-dir': output })
  expect([used['Restore predictions'].path, used['Save predictions'].path]).toEqual([path, path])
})
