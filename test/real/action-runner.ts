// Enough of GitHub's runner and of its API, on loopback, to run the steps of action.yml.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { chmodSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { json, text } from 'node:stream/consumers'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { onTestFinished } from 'vitest'
import { parse } from 'yaml'
import { tempFolder, writeFiles } from '../temp-folder.js'

export const root = fileURLToPath(new URL('../..', import.meta.url))
export const HEAD = 'a'.repeat(40)
const BOT = { login: 'github-actions[bot]', type: 'Bot' }

/** Pull request 7 of owner/repo. Change `head`, `user` or `writeStatus` to change how it answers. */
export async function fakeGitHub(comments = []) {
  const github = { comments, head: HEAD, user: undefined, writeStatus: undefined, url: '' }
  async function answer(request) {
    const { pathname, searchParams } = new URL(request.url, github.url)
    const route = `${request.method} ${pathname.replace('/repos/owner/repo', '')}`
    if (request.headers.authorization !== 'Bearer test-token') return [401, {}]
    if (route === 'GET /user') return github.user ? [200, github.user] : [403, {}]
    if (route === 'GET /pulls/7') return [200, { head: { sha: github.head } }]
    if (route === 'GET /issues/7/comments') {
      const [page, size] = ['page', 'per_page'].map((name) => Number(searchParams.get(name)))
      return [200, comments.slice((page - 1) * size, page * size)]
    }
    if (github.writeStatus) return [github.writeStatus, {}]
    const { body } = await json(request)
    if (body.length > 65_536) return [422, {}]
    if (route === 'POST /issues/7/comments')
      return [201, { id: comments.push({ id: comments.length + 1, user: github.user ?? BOT, body }) }]
    const comment = comments.find(({ id }) => route === `PATCH /issues/comments/${id}`)
    return comment ? [200, Object.assign(comment, { body })] : [404, {}]
  }
  const server = createServer(async (request, response) => {
    const [status, body] = await answer(request)
    response.writeHead(status).end(JSON.stringify(body))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  github.url = `http://127.0.0.1:${server.address().port}`
  return github
}

/** Knows the forms that action.yml uses: a value, a comparison of two, and `&&`. */
function evaluate(expression, context) {
  if (expression.includes(' && ')) return expression.split(' && ').every((part) => evaluate(part, context))
  const [left, operator, right] = expression.trim().split(/ ([=!]=) /)
  if (operator) return (evaluate(left, context) === evaluate(right, context)) === (operator === '==')
  return left.startsWith("'")
    ? left.slice(1, -1)
    : (left.split('.').reduce((value, key) => value?.[key], context) ?? '')
}

function fill(values = {}, context) {
  const filled = (value) => String(value).replace(/\$\{\{(.*?)\}\}/g, (_, expression) => evaluate(expression, context))
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, filled(value)]))
}

/** Runs the shell steps for real. The steps that use other actions are recorded in `used`. */
export async function runAction({
  workspace,
  github,
  inputs = {},
  event = { pull_request: { number: 7, head: { sha: HEAD } } },
}) {
  const action = parse(readFileSync(join(root, 'action.yml'), 'utf8'))
  const temp = tempFolder({ 'event.json': JSON.stringify(event) })
  const context = {
    github: { token: 'test-token', run_id: '11', run_attempt: '1' },
    runner: { os: 'Linux' },
    steps: {},
  }
  const defaults = Object.fromEntries(Object.entries(action.inputs).map(([name, input]) => [name, input.default]))
  context.inputs = { ...fill(defaults, context), ...inputs }
  const env = {
    PATH: process.env.PATH,
    HOME: workspace,
    CI: 'true',
    GITHUB_ACTIONS: 'true',
    RUNNER_TEMP: temp,
    GITHUB_ACTION_PATH: root,
    GITHUB_API_URL: github.url,
    GITHUB_SERVER_URL: github.url,
    GITHUB_REPOSITORY: 'owner/repo',
    GITHUB_RUN_ID: '11',
    GITHUB_SHA: 'b'.repeat(40),
    GITHUB_EVENT_PATH: join(temp, 'event.json'),
    GITHUB_OUTPUT: join(temp, 'output'),
    GITHUB_STEP_SUMMARY: join(temp, 'summary'),
    npm_config_offline: 'true',
    npm_config_update_notifier: 'false',
  }
  const job = { passed: true, log: '', summary: '', used: {}, uploaded: [] }

  async function runShell(step) {
    for (const file of [env.GITHUB_OUTPUT, env.GITHUB_STEP_SUMMARY]) writeFileSync(file, '')
    const { folder } = fill({ folder: step['working-directory'] ?? '.' }, context)
    const child = spawn('bash', ['--noprofile', '--norc', '-eo', 'pipefail', '-c', step.run], {
      cwd: join(workspace, folder),
      env: { ...env, ...fill(step.env, context) },
      stdio: ['ignore', 'pipe', 'pipe'],
    })
    const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')])
    job.log += stdout + stderr
    job.summary += readFileSync(env.GITHUB_STEP_SUMMARY, 'utf8')
    job.passed = code === 0 || step['continue-on-error'] === true
    return Object.fromEntries(
      readFileSync(env.GITHUB_OUTPUT, 'utf8')
        .split('\n')
        .map((line) => line.split(/=(.*)/)),
    )
  }

  function record(step) {
    job.used[step.name] = fill(step.with, context)
    if (!step.uses.startsWith('actions/upload-artifact')) return {}
    job.uploaded = readdirSync(job.used[step.name].path).sort()
    return { 'artifact-url': `${github.url}/artifact` }
  }

  for (const step of action.runs.steps) {
    if (!job.passed || (step.if && !evaluate(step.if, context))) continue
    context.steps[step.id] = { outputs: step.uses ? record(step) : await runShell(step) }
  }
  return job
}

/** A project in which `npx model-specs` runs this repository's command from its source. */
export function projectWith(files = {}) {
  const tsx = pathToFileURL(createRequire(import.meta.url).resolve('tsx'))
  const command = `#!/bin/sh\nexec node --import '${tsx}' '${join(root, 'src/cli/main.ts')}' "$@"\n`
  const folder = tempFolder({ 'app/package.json': '{"type":"module"}', 'app/node_modules/.bin/model-specs': command })
  writeFiles(join(folder, 'app'), files)
  chmodSync(join(folder, 'app/node_modules/.bin/model-specs'), 0o755)
  return folder
}
