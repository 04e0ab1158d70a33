import { execFile } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'

/** The results of functions of reference.py, which run in order in one Python process. */
export async function python(...calls: [name: string, args: object][]) {
  const script = fileURLToPath(new URL('reference.py', import.meta.url))
  const running = promisify(execFile)(process.env.PYTHON ?? 'python3', [script], { maxBuffer: 2 ** 30 })
  running.child.stdin!.end(JSON.stringify(calls))
  return JSON.parse((await running).stdout.trimEnd().split('\n').at(-1)!)
}
