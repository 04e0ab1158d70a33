import type { CAC } from 'cac'
import { ModelSpecsError } from '../core/errors.js'
import { toPath, writeAtomically } from '../core/files.js'
import { counted, printable, show } from '../core/show.js'
import { exportInputs } from '../models/predictions/export-inputs.js'

interface Flags {
  inputs?: string | number | boolean
  missing?: boolean
  model?: string | number
  /** What follows `--`. */
  '--': string[]
}

const DEFAULT_FILE = 'inputs.jsonl'

export function registerExport(cli: CAC): void {
  cli
    .command('export [...filters]', 'Write the inputs that the specs ask of fromPredictions(), as JSON Lines')
    .option('--inputs [file]', `The file to write (default: ${DEFAULT_FILE})`)
    .option('--missing', 'Only the inputs that have no prediction yet')
    .option('--model <name>', 'Only the inputs of the model with this name')
    .example('model-specs export --inputs')
    .example('model-specs export sentiment --inputs todo.jsonl --missing -- --config vitest.specs.ts')
    .action(run)
}

async function run(filters: string[], flags: Flags): Promise<void> {
  if (!flags.inputs) throw new ModelSpecsError('Say what to export: model-specs export --inputs [file].')
  const file = flags.inputs === true ? DEFAULT_FILE : String(flags.inputs)
  // Otherwise `--inputs my.spec.ts`, meant as a filter, would overwrite that spec.
  if (!/\.(jsonl|ndjson)$/i.test(file)) {
    throw new ModelSpecsError(
      `--inputs names the file to write, which must end in .jsonl, but is ${show(file)}. Put filters before --inputs.`,
    )
  }
  const { lines, unfinished } = await exportInputs({
    vitestArguments: [...filters.map(String), ...flags['--']],
    model: flags.model?.toString(),
    missing: flags.missing,
    target: toPath(file),
  })
  await writeAtomically(toPath(file), lines.map((line) => `${line}\n`).join(''))
  process.stdout.write(`Wrote ${counted(lines.length, 'input')} to ${printable(file)}.\n`)
  if (unfinished.length === 0) return
  throw new ModelSpecsError(
    `These tests stopped early, and may need more inputs. An attack chooses each input from earlier answers, so it cannot be exported.\n  ${unfinished.join('\n  ')}`,
  )
}
