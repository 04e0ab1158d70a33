import { createRequire } from 'node:module'
import { availableParallelism } from 'node:os'
import { join } from 'node:path'
import type * as Runtime from 'onnxruntime-web'
import { ModelSpecsError, messageOf } from '../core/errors.js'
import { is, type Rule } from '../core/options.js'
import { printable, show } from '../core/show.js'
import { optOutOfEngineTelemetry } from './telemetry.js'

export type Session = Runtime.InferenceSession
export type SessionOptions = Runtime.InferenceSession.SessionOptions

/** `cpu`, or one of ONNX Runtime's execution providers. */
export type Device = 'cpu' | 'cuda' | 'dml' | 'coreml' | 'webgpu'
export const deviceRule: Rule = is.oneOf('cpu', 'cuda', 'dml', 'coreml', 'webgpu')

export interface Engine {
  /** Package and version. Engines differ in the last digits of an answer, so this is part of a cache key. */
  id: string
  version: string
  /** False for the WebAssembly fallback. */
  native: boolean
  InferenceSession: typeof Runtime.InferenceSession
  Tensor: typeof Runtime.Tensor
}

const INSTALL_NATIVE = 'ONNXRUNTIME_NODE_INSTALL=skip npm install'

/** More threads gain little on the short runs that we make, and take cores from other workers. */
const MOST_THREADS = 8

// A test runner may load this module once for each file, and the notice is meant once for the process.
const NOTICE_GIVEN = Symbol.for('vitest-model-specs.engine-notice')

/** Native ONNX Runtime, or its WebAssembly build where that is missing or `MODEL_SPECS_ENGINE=wasm` asks for it. */
export async function loadEngine(): Promise<Engine> {
  const choice = process.env.MODEL_SPECS_ENGINE
  if (choice === 'wasm') return loadWasm()
  if (choice && choice !== 'native') {
    throw new ModelSpecsError(`MODEL_SPECS_ENGINE must be "native" or "wasm", but is ${show(choice)}.`)
  }
  try {
    return loadNative()
  } catch (error) {
    const problem = `onnxruntime-node did not load (${printable(messageOf(error).split('\n')[0]!)})`
    if (choice === 'native') throw new ModelSpecsError(`${problem}. To get it, run: ${INSTALL_NATIVE}`)
    noticeOnce(`${problem}, so models run on WebAssembly, several times slower. To get it, run: ${INSTALL_NATIVE}`)
    return loadWasm()
  }
}

/** Idle threads sleep and do not spin, so workers that run at the same time share the cores. */
export function sessionOptions(engine: Engine, device: Device = 'cpu'): SessionOptions {
  if (!engine.native && device !== 'cpu') {
    throw new ModelSpecsError(
      `device ${show(device)} needs onnxruntime-node, but WebAssembly is in use. Install onnxruntime-node, or use device "cpu".`,
    )
  }
  return {
    executionProviders: [engine.native ? device : 'wasm'],
    intraOpNumThreads: threadCount(),
    interOpNumThreads: 1,
    logSeverityLevel: 4,
    extra: { session: { intra_op: { allow_spinning: '0' } } },
  }
}

export function threadCount(): number {
  const text = process.env.MODEL_SPECS_THREADS
  if (!text) return Math.min(availableParallelism(), MOST_THREADS)
  if (/^[1-9]\d{0,2}$/.test(text)) return Number(text)
  throw new ModelSpecsError(`MODEL_SPECS_THREADS must be a whole number from 1 to 999, but is ${show(text)}.`)
}

function loadNative(): Engine {
  optOutOfEngineTelemetry()
  const require = createRequire(import.meta.url)
  const { env, InferenceSession, Tensor }: typeof Runtime = require(
    engineOfTransformersJs() ?? require.resolve('onnxruntime-node'),
  )
  const version = env.versions.node ?? env.versions.common
  return { id: `onnxruntime-node@${version}`, version, native: true, InferenceSession, Tensor }
}

/** Two versions of the native engine cannot load in one process, so we use the one that transformers.js will. */
function engineOfTransformersJs(): string | undefined {
  for (const importer of [import.meta.url, join(process.cwd(), 'package.json')]) {
    try {
      return createRequire(createRequire(importer).resolve('@huggingface/transformers')).resolve('onnxruntime-node')
    } catch {
      // It is an optional peer.
    }
  }
  return undefined
}

async function loadWasm(): Promise<Engine> {
  const { env, InferenceSession, Tensor } = await import('onnxruntime-web')
  // Its threads are workers that spin, and that outlive a test file.
  env.wasm.numThreads = 1
  const version = env.versions.web ?? env.versions.common
  return { id: `onnxruntime-web@${version}`, version, native: false, InferenceSession, Tensor }
}

function noticeOnce(message: string): void {
  const holder = globalThis as { [NOTICE_GIVEN]?: boolean }
  if (!holder[NOTICE_GIVEN]) process.stderr.write(`model-specs: ${message}\n`)
  holder[NOTICE_GIVEN] = true
}
