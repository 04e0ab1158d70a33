import { fraction } from '../checks/options.js'
import { ModelSpecsError } from '../core/errors.js'
import { DATA_FLAGS } from './data-flags.js'
import { DEFAULT_RUN } from './default-run.js'
import { assertBelong, list, number, sampleSize, seed, single, texts, toggle, type Values } from './flags.js'
import { FORCE, SHEET_FORMAT } from './output-flags.js'

const MIXED_FLAGS = {
  sample: sampleSize('--sample <count>', 'Add no more than this many rows of each file (default: all)'),
  ...DATA_FLAGS,
}

const TRAINING_FLAGS = {
  format: SHEET_FORMAT,
  holdOut: number(
    '--hold-out <share>',
    'Move this share, from 0 to 1, to a file named like failures.held-out.jsonl',
    fraction,
  ),
  splitBy: single('--split-by <key>', 'Keep rows on one side if they agree in this slot, meta key or column'),
  seed: seed('another split, sample and order'),
  mix: texts('--mix <file>', 'Add the rows of this data file, which the flags below describe. May be repeated'),
  ...MIXED_FLAGS,
}

export const EXPORT_FLAGS = {
  failures: toggle('--failures', 'Write the failures of a run as training data'),
  tree: single('--tree <file>', 'Write the confirmed tests of this test tree as training data'),
  inputs: toggle('--inputs', 'Write the inputs that the specs ask of fromPredictions(), as JSON Lines'),
  output: single('--output <file>', 'The file to write (default: failures.jsonl, training.jsonl or inputs.jsonl)'),
  force: FORCE,
  model: texts('--model <name>', 'Only the failures or inputs of the model with this name'),
  run: single('--run <file>', `For --failures: the run file (default: ${DEFAULT_RUN})`),
  guesses: toggle('--guesses', "For --failures: give a variant of an unlabelled case the model's answer to that case"),
  classes: list(
    '--classes <names>',
    "For --tree: the model's labels, as in neg,pos (default: those of the tree and the data)",
  ),
  missing: toggle('--missing', 'For --inputs: only those that have no prediction yet'),
  ...TRAINING_FLAGS,
}

export type ExportFlags = Values<typeof EXPORT_FLAGS>

const KINDS = ['failures', 'tree', 'inputs'] as const

/** What is to be exported. Throws if a flag would have no effect on it. */
export function kindOf(flags: ExportFlags): (typeof KINDS)[number] {
  const [kind, second] = KINDS.filter((key) => flags[key])
  if (!kind) throw new ModelSpecsError('Say what to export: --failures, --tree <file> or --inputs.')
  if (second) throw new ModelSpecsError(`--${kind} and --${second} are two exports. Give one of them.`)
  assertBelong(EXPORT_FLAGS, flags, ['run', 'guesses'], 'failures')
  assertBelong(EXPORT_FLAGS, flags, ['classes'], 'tree')
  assertBelong(EXPORT_FLAGS, flags, ['missing'], 'inputs')
  assertBelong(EXPORT_FLAGS, flags, ['model'], 'failures', 'inputs')
  assertBelong(EXPORT_FLAGS, flags, Object.keys(TRAINING_FLAGS), 'failures', 'tree')
  assertBelong(EXPORT_FLAGS, flags, Object.keys(MIXED_FLAGS), 'mix')
  assertBelong(EXPORT_FLAGS, flags, ['splitBy'], 'holdOut')
  return kind
}
