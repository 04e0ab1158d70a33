import { ModelSpecsError } from '../../core/errors.js'
import { compareText, isRecord } from '../../core/json.js'
import { show } from '../../core/show.js'
import type { Answer } from '../source.js'
import { toTensors } from '../tensors/inputs.js'
import { toAnswers } from '../tensors/outputs.js'
import { type Element, encoded, kindOf, type Tensor, type TensorOptions, type TensorSpec } from '../tensors/tensor.js'
import { RequestError, type Send } from './client.js'
import { publicUrl } from './endpoint.js'

/** A tensor as the protocol writes it. Metadata has no `data`. */
interface WireTensor {
  name: string
  datatype: string
  shape: number[]
  data: unknown[]
}

type Options<I> = TensorOptions<I> & { labels?: readonly string[] }

/** `…/v2/models/NAME`, with a version or none, and with `/infer` or without. */
export const MODEL_PATH = /^(.*\/v2\/models\/([^/]+)(?:\/versions\/[^/]+)?)(?:\/infer)?\/?$/

/** Asks a model over the REST form of the Open Inference Protocol, once known as KServe's V2. */
export function openInference<I>(
  url: URL,
  send: Send,
  options: Options<I>,
): (inputs: I[], signal: AbortSignal) => Promise<Answer[]> {
  const modelPath = MODEL_PATH.exec(url.pathname)?.[1]
  if (!modelPath) {
    throw new ModelSpecsError(
      `fromHttp(): ${publicUrl(url)} names no model. The Open Inference Protocol needs ${url.origin}/v2/models/NAME.`,
    )
  }
  const at = (pathname: string): URL => Object.assign(new URL(url), { pathname })
  let declared: TensorSpec[] | undefined
  let mostRows = Number.POSITIVE_INFINITY

  async function infer(rows: unknown[], specs: TensorSpec[], signal: AbortSignal): Promise<Answer[]> {
    const isTable = declared?.length === 0 && isRecord(rows[0])
    const request = {
      // Tells MLServer to hand the model a data frame.
      parameters: isTable ? { content_type: 'pd' } : undefined,
      inputs: toTensors(rows, specs).map(toWire),
      outputs: options.outputs?.map((name) => ({ name })),
    }
    const tensors = outputsOf(await send(at(`${modelPath}/infer`), request, signal))
    return toAnswers(tensors, rows.length, { ...options, classes: scikitClasses(tensors, options.labels) })
  }

  async function inferInParts(rows: unknown[], specs: TensorSpec[], signal: AbortSignal): Promise<Answer[]> {
    const answers: Answer[] = []
    while (answers.length < rows.length) {
      const part = rows.slice(answers.length, answers.length + mostRows)
      try {
        answers.push(...(await infer(part, specs, signal)))
      } catch (error) {
        const most = statedBatchLimit(error)
        if (!(most < part.length)) throw error
        mostRows = most
      }
    }
    return answers
  }

  return async (inputs, signal) => {
    declared ??= await declaredInputs(at(modelPath), send, signal)
    const rows = inputs.map((input) => encoded(input, options))
    const specs = declared.length > 0 ? declared : guessInputs(rows)
    if (specs.some(({ shape }) => shape && shape[0] !== -1)) mostRows = 1
    return inferInParts(rows, specs, signal)
  }
}

/** Triton's metadata does not tell a model's `max_batch_size`, often 4, but its refusal does. NaN for other errors. */
function statedBatchLimit(error: unknown): number {
  return Number(error instanceof RequestError ? /batch-size must be <= ([1-9]\d*)/.exec(error.message)?.[1] : undefined)
}

async function declaredInputs(url: URL, send: Send, signal: AbortSignal): Promise<TensorSpec[]> {
  try {
    const metadata = (await send(url, undefined, signal)) as { inputs?: WireTensor[] | null } | null
    return (metadata?.inputs ?? []).map(toSpec)
  } catch (error) {
    // A gateway may pass on only /infer. If the model is missing, that request will say so.
    if (error instanceof RequestError && (error.status === 404 || error.status === 405)) return []
    throw error
  }
}

/** For a server that does not describe its model: a tensor for each field of an object, or else a single one. */
function guessInputs([row]: readonly unknown[]): TensorSpec[] {
  return Object.entries(isRecord(row) ? row : { input: row }).map(([name, value]) => {
    const [element] = [value].flat(Number.POSITIVE_INFINITY as 1)
    const type = typeof element === 'string' ? 'BYTES' : typeof element === 'boolean' ? 'BOOL' : 'FP64'
    return { name, type, kind: kindOf(type) }
  })
}

function toSpec({ name, datatype, shape }: WireTensor): TensorSpec {
  return { name, type: datatype, kind: kindOf(datatype), shape: shape?.length ? shape : undefined }
}

function toWire({ name, type, kind, shape, data }: Tensor): object {
  // Without the content type, MLServer does not decode text.
  return { name, shape, datatype: type, parameters: kind === 'string' ? { content_type: 'str' } : undefined, data }
}

function outputsOf(response: unknown): Tensor[] {
  const outputs = (response as { outputs?: WireTensor[] } | null)?.outputs
  if (!Array.isArray(outputs) || !outputs.every((tensor) => Array.isArray(tensor?.data))) {
    throw new ModelSpecsError(
      `The server's response has no output tensors: ${show(response)}. Does it speak the Open Inference Protocol?`,
    )
  }
  // The protocol allows data to be flat or nested. Some servers write NaN as null.
  return outputs.map((tensor) => ({
    ...toSpec(tensor),
    shape: tensor.shape ?? [tensor.data.length],
    data: tensor.data.flat(Number.POSITIVE_INFINITY as 1).map((value) => (value ?? Number.NaN) as Element),
  }))
}

/** The columns of scikit-learn's `predict_proba` follow its sorted class names, whatever the order of `labels`. */
function scikitClasses(tensors: readonly Tensor[], labels?: readonly string[]): string[] | undefined {
  const kinds = new Map(tensors.map(({ name, kind }) => [name, kind]))
  return kinds.has('predict_proba') && kinds.get('predict') === 'string' ? labels?.toSorted(compareText) : undefined
}
