import type { CAC } from 'cac'
import { ModelSpecsError } from '../core/errors.js'
import { toPath, writeAtomically } from '../core/files.js'
import { counted, printable, show } from '../core/show.js'
import { exportInputs } from '../models/predictions/export-inputs.js'
import { type Flags as AnyFlags, requireFlag } from './data-flags.js'
import { addTrainingFlags, exportFailures, exportTree, TRAINING_FLAGS } from './export-training.js'

interface Flags extends AnyFlags {
  inputs?: string | number | boolean
  missing?: boolean
  model?: string | number
  /** What follows `--`. */
  '--': string[]
}

const DEFAULT_FILE = 'inputs.jsonl'

export function registerExport(cli: CAC): void {
  const command = cli
    .command(
      'export [...filters]',
      'Write failures or a test tree as training data, or the inputs that the specs ask of fromPredictions()',
    )
    .option('--inputs [file]', `Write the inputs as JSON Lines (default: ${DEFAULT_FILE})`)
    .option('--missing', 'Only the inputs that have no prediction yet')
    .option('--model <name>', 'Only the inputs or failures of the model with this name')
    .example('model-specs export --inputs')
    .example('model-specs export sentiment --inputs todo.jsonl --missing -- --config vitest.specs.ts')
  addTrainingFlags(command).action(run)
}

async function run(filters: string[], flags: Flags): Promise<void> {
  const [kind, second] = ['failures', 'tree', 'inputs'].filter((key) => flags[key] !== undefined)
  if (!kind) throw new ModelSpecsError('Say what to export: --failures [file], --tree <file> or --inputs [file].')
  if (second) throw new ModelSpecsError(`--${kind} and --${second} are two exports. Give one of them.`)
  requireFlag(flags, 'failures', kind === 'tree' ? ['run', 'guesses', 'model'] : ['run', 'guesses', ...TRAINING_FLAGS])
  if (kind !== 'tree' && flags.output !== undefined) {
    throw new ModelSpecsError(`--output belongs to --tree. Name the file right after --${kind} instead.`)
  }
  requireFlag(flags, 'tree', ['classes'])
  requireFlag(flags, 'inputs', ['missing'])
  if (kind === 'inputs') return writeInputs(filters, flags)
  if (flags['--'].length === 0) return (kind === 'tree' ? exportTree : exportFailures)(filters.map(String), flags)
  throw new ModelSpecsError(`--${kind} reads a file and starts no Vitest. Leave out what follows "--".`)
}

async function writeInputs(filters: string[], flags: Flags): Promise<void> {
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
