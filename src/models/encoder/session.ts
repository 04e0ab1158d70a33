import { readFileSync } from 'node:fs'
import { dirname, sep } from 'node:path'
import { portablePath } from '../../core/files.js'
import { type Device, type Engine, type Session, sessionOptions } from '../engine.js'
import type { Network } from './network.js'

/** The oldest native engine that we have seen read a graph's weights from a folder of our choice. */
const READS_FOLDER_SINCE = '1.24'

/** Starts the network with its weights read straight from the safetensors files. */
export async function startSession(engine: Engine, { graph, output }: Network, device?: Device): Promise<Session> {
  const { encodeGraph } = await import('./onnx.js')
  const options = sessionOptions(engine, device)
  const files = [...new Set([...graph.weights.values()].map(({ file }) => file))]
  // The engine refuses a file outside the folder that it is given, and the Hub cache's links lead elsewhere.
  const folder = commonFolder(files)
  const nameOf = ({ file }: { file: string }): string => portablePath(folder, file)

  if (!engine.native) {
    const externalData = files.map((file) => ({ path: nameOf({ file }), data: readFileSync(file) }))
    return engine.InferenceSession.create(encodeGraph(graph, output, nameOf), { ...options, externalData })
  }
  if (engine.version.localeCompare(READS_FOLDER_SINCE, 'en', { numeric: true }) < 0) {
    const contents = new Map(files.map((file) => [file, readFileSync(file)]))
    const whole = encodeGraph(graph, output, ({ file, offset, length }) =>
      contents.get(file)!.subarray(offset, offset + length),
    )
    return engine.InferenceSession.create(whole, options)
  }
  const session = { ...(options.extra?.session as object), model_external_initializers_file_folder_path: folder }
  return engine.InferenceSession.create(encodeGraph(graph, output, nameOf), { ...options, extra: { session } })
}

function commonFolder(files: readonly string[]): string {
  let folder = dirname(files[0]!)
  while (folder !== dirname(folder) && !files.every((file) => file.startsWith(folder + sep))) folder = dirname(folder)
  return folder
}
