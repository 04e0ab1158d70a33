import { ModelSpecsError } from '../../../core/errors.js'
import { isRecord } from '../../../core/json.js'
import { is } from '../../../core/options.js'
import { show } from '../../../core/show.js'
import type { Files } from '../repository.js'
import { encode } from '../tokenizer/truncation.js'
import { mapPaced, places, type Task } from './task.js'

/** Each turns one dimension's values, a token after the other, into one. By sentence-transformers' names. */
const POOLINGS = new Map<string, (values: number[]) => number>([
  ['cls', (values) => values[0]!],
  ['max', (values) => Math.max(...values)],
  ['mean', (values) => values.reduce((a, b) => a + b) / values.length],
])

/** One vector for a text: the mean of its tokens, or what the modules of a sentence-transformers model say. */
export async function embedding(files: Files): Promise<Task> {
  const modules = await readModules(files)
  const pooling = modules.has('Pooling') ? await readPooling(files, modules.get('Pooling')!) : 'mean'
  const settings = modules.size > 0 ? await files.object('sentence_bert_config.json') : undefined
  const pool = POOLINGS.get(pooling)!

  function prepare(text: string): string {
    const trimmed = modules.size > 0 ? text.trim() : text
    return settings?.do_lower_case ? trimmed.toLowerCase() : trimmed
  }

  function vectorOf(rows: Float32Array[]): number[] {
    const vector = places(rows[0]!.length).map((dimension) => pool(rows.map((row) => row[dimension]!)))
    const length = modules.has('Normalize') ? Math.max(Math.hypot(...vector), 1e-12) : 1
    return vector.map((value) => value / length)
  }

  return {
    maxLength: typeof settings?.max_seq_length === 'number' ? settings.max_seq_length : undefined,
    input: is.string,
    async predict({ tokenizer, encoder, maxLength }, inputs, signal) {
      const sequences = await mapPaced(inputs, signal, (text) => {
        const encoded = encode(tokenizer, prepare(text as string), maxLength)
        return { ...encoded, wanted: pooling === 'cls' ? [0] : places(encoded.ids.length) }
      })
      return encoder(
        sequences,
        (rows, index) => ({ output: vectorOf(rows), truncated: sequences[index]!.truncated }),
        signal,
      )
    },
  }
}

/** The folder of each module, by its class. */
async function readModules(files: Files): Promise<Map<string, string>> {
  const listed = (await files.json('modules.json')) ?? []
  if (!Array.isArray(listed) || !listed.every(isRecord)) throw files.damaged('modules.json', 'is not a list of modules')
  const modules = new Map(listed.map(({ type, path }) => [String(type).split('.').at(-1)!, String(path)]))
  const other = [...modules.keys()].find((type) => !['Transformer', 'Pooling', 'Normalize'].includes(type))
  if (other !== undefined) throw unsupported(files, `the module ${show(other)}`)
  return modules
}

async function readPooling(files: Files, folder: string): Promise<string> {
  const config = await files.object(`${folder}/config.json`)
  if (!config)
    throw files.missing(`lacks ${show(`${folder}/config.json`)}, which modules.json lists. Copy that folder too.`)
  const flagged = Object.keys(config).filter((key) => key.startsWith('pooling_mode_') && config[key] === true)
  const mode = String(config.pooling_mode ?? flagged.map((key) => key.replace(/^pooling_mode_|_tokens?$/g, '')))
  if (!POOLINGS.has(mode)) throw unsupported(files, `the pooling ${show(mode)}`)
  return mode
}

function unsupported(files: Files, part: string): ModelSpecsError {
  return new ModelSpecsError(
    `${show(files.repository.name)} uses ${part} of sentence-transformers, which we cannot run. Run it in Python, through fromCommand().`,
  )
}
