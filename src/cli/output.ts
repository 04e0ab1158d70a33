import { extname, resolve } from 'node:path'
import { ModelSpecsError, messageOf } from '../core/errors.js'
import { writeAtomically } from '../core/files.js'
import { is, validateValue } from '../core/options.js'
import { show } from '../core/show.js'

/** As the parser gives them: a list where a flag is repeated. */
export interface OutputFlags {
  format?: unknown
  output?: unknown
}

export interface Output<Format> {
  format: Format
  /** Unset for standard output. */
  path?: string
}

const FORMAT_OF_ENDING: Record<string, string> = { '.md': 'markdown', '.htm': 'html', '.txt': 'text' }

/** The format asked for, else the one that the output's name ends in, else the first. */
export function outputOf<Format extends string>(
  command: string,
  flags: OutputFlags,
  formats: readonly Format[],
  inputs: readonly string[],
): Output<Format> {
  if (flags.output !== undefined) validateValue(command, '--output', flags.output, is.path)
  const path = flags.output === undefined ? undefined : String(flags.output)
  if (path && inputs.some((input) => resolve(input) === resolve(path))) {
    throw new ModelSpecsError(`${command}: --output ${show(path)} would overwrite the run file. Choose another path.`)
  }
  const ending = extname(path ?? '').toLowerCase()
  const implied = FORMAT_OF_ENDING[ending] ?? ending.slice(1)
  const format = flags.format ?? formats.find((known) => known === implied) ?? formats[0]
  validateValue(command, '--format', format, is.oneOf(...formats))
  return { format: format as Format, path }
}

export async function deliver(text: string, { path }: Output<string>): Promise<void> {
  if (path === undefined) return void process.stdout.write(text)
  try {
    await writeAtomically(resolve(path), text)
  } catch (error) {
    throw new ModelSpecsError(`Could not write ${show(path)}: ${messageOf(error)}. Choose another --output.`)
  }
}
