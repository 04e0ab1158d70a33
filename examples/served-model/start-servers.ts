import { type ChildProcess, execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { type AddressInfo, createServer } from 'node:net'
import { join } from 'node:path'

/** Holds a virtual environment for each engine, since their dependencies differ. */
const venvs = process.env.VENVS ?? '.venv'
const program = (venv: string, name: string) =>
  join(venvs, venv, process.platform === 'win32' ? 'Scripts' : 'bin', name)

/** Starts each engine on loopback, unless the environment already has its address. */
export default async function setup() {
  const stops: (() => Promise<unknown>)[] = []
  const stopAll = () => Promise.all(stops.map((stop) => stop()))
  try {
    if (!process.env.RAY_URL) stops.push(await startRay())
    if (!process.env.MLSERVER_URL) stops.push(await startMLServer())
  } catch (error) {
    await stopAll()
    throw error
  }
  return stopAll
}

async function startRay() {
  const port = await freePort()
  const server = spawn(program('ray', 'python'), ['ray_local.py', port])
  process.env.RAY_URL = `http://127.0.0.1:${port}/`
  return whenReady(server, /^ready$/m, () => server.stdin.end())
}

async function startMLServer() {
  const port = await freePort()
  execFileSync(program('mlserver', 'python'), ['train.py'])
  const server = spawn(program('mlserver', 'mlserver'), ['start', '.'], {
    env: { ...process.env, MLSERVER_HTTP_PORT: port },
  })
  process.env.MLSERVER_URL = `http://127.0.0.1:${port}/v2/models/tone`
  return whenReady(server, /Loaded model/, () => server.kill())
}

/** Waits for a line of the server's log, and gives a function that stops the server. */
async function whenReady(server: ChildProcess, sign: RegExp, stop: () => void) {
  const ended = once(server, 'exit')
  let log = ''
  await new Promise<void>((resolve, reject) => {
    const read = (chunk: Buffer) => {
      log = log.slice(-8000) + chunk
      if (sign.test(log)) resolve()
    }
    server.stdout?.on('data', read)
    server.stderr?.on('data', read)
    ended.then(() => reject(new Error(`${server.spawnargs.join(' ')} ended:\n${log}`)), reject)
  })
  return () => {
    stop()
    return ended
  }
}

async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1')
  await once(probe, 'listening')
  const { port } = probe.address() as AddressInfo
  await once(probe.close(), 'close')
  return String(port)
}
