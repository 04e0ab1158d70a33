import { existsSync } from 'node:fs'
import type { Command } from 'cac'
import { toPath } from '../core/files.js'
import { is, type Rule, rule } from '../core/options.js'
import { counted, printable } from '../core/show.js'
import { warn } from '../core/warn.js'
import { logSafe } from '../report/log-safe.js'
import type { MixOptions, TrainingSet } from '../report/training/mix-and-split.js'
import type { TrainingRow } from '../report/training/rows.js'
import { assertReplaceable, writeTarget } from '../report/training/target.js'
import { TRAINING_COLUMNS, trainingSheets } from '../report/training/training-sheet.js'
import {
  addDataFlags,
  DATA_FLAGS,
  dataOptionsOf,
  type Flags,
  oneValue,
  requireFlag,
  validateFlags,
  valuesOf,
  withFlagNames,
} from './data-flags.js'
import { sheetFormatOf } from './sheet-format.js'

const COMMAND = 'model-specs export'
const DEFAULT_RUN = '.model-specs/run.json'

const share: Rule = {
  ...rule('a number above 0 and below 1', (value) => typeof value === 'number' && value > 0 && value < 1),
  hint: is.rate.hint,
}
const RULES = {
  format: oneValue,
  holdOut: share,
  splitBy: oneValue,
  seed: is.integer,
  force: is.boolean,
  sample: is.count,
}

/** The flags that mean nothing without `--failures` or `--tree`. */
export const TRAINING_FLAGS = [...Object.keys(RULES), 'mix', ...DATA_FLAGS]

export function addTrainingFlags(command: Command): Command {
  command
    .option('--failures [file]', 'Write failures as training data: .jsonl, .csv or .tsv (default: failures.jsonl)')
    .option('--run <file>', `The run file to read them from (default: ${DEFAULT_RUN})`)
    .option('--guesses', "Give a variant of an unlabelled case the model's answer to that case")
    .option('--tree <file>', 'Write the confirmed tests of this test tree as training data')
    .option('--output <file>', 'Where to write them: .jsonl, .csv or .tsv (default: training.jsonl)')
    .option('--classes <names>', "The model's labels, as in neg,pos (default: those of the tree and the data)")
    .option('--format <format>', 'jsonl, csv or tsv, where no file is named')
    .option('--hold-out <share>', 'Move this share, from 0 to 1, to a file named like failures.held-out.jsonl')
    .option('--split-by <key>', 'Keep rows on one side if they agree in this slot, meta key or column')
    .option('--seed <number>', 'Another seed gives another split, sample and order (default: 0)')
    .option('--force', 'Replace a file that this command did not write')
    .option('--mix <file>', 'Add the rows of this data file, which the flags below describe. May be repeated')
    .option('--sample <count>', 'Add no more than this many rows of each file')
  return addDataFlags(command)
    .example('model-specs export --failures')
    .example('model-specs export negation --failures train.csv --mix reviews.csv --labels 0=NEG,1=POS --hold-out 0.2')
    .example('model-specs export --tree hotel.csv --output train.csv --mix reviews.csv --hold-out 0.3')
}

export async function exportFailures(filters: readonly string[], flags: Flags): Promise<void> {
  validateFlags(COMMAND, flags, { run: oneValue, guesses: is.boolean, failures: is.either(oneValue, is.oneOf(true)) })
  const file = flags.failures === true ? `failures.${flags.format ?? 'jsonl'}` : String(flags.failures)
  const runFile = toPath(flags.run?.toString() ?? DEFAULT_RUN)
  const choice = { filters, models: valuesOf(COMMAND, flags, 'model'), guesses: flags.guesses === true }
  await exportTo(file, runFile, flags, async (options) => {
    const { readRun } = await import('../gate/run-file.js')
    const { trainingSet } = await import('../report/training/training-set.js')
    return trainingSet(await readRun(runFile), { ...options, ...choice })
  })
}

export async function exportTree(filters: readonly string[], flags: Flags): Promise<void> {
  validateFlags(COMMAND, flags, { tree: oneValue, output: oneValue })
  const tree = toPath(String(flags.tree))
  const classes = valuesOf(COMMAND, flags, 'classes')?.flatMap((list) =>
    list.split(',').flatMap((name) => name.trim() || []),
  )
  await exportTo(flags.output?.toString() ?? `training.${flags.format ?? 'jsonl'}`, tree, flags, async (options) => {
    const { treeTrainingSet } = await import('../explore/training.js')
    return treeTrainingSet(tree, { ...options, filters, classes })
  })
}

async function exportTo(
  file: string,
  input: string,
  flags: Flags,
  gather: (options: MixOptions) => Promise<TrainingSet>,
): Promise<void> {
  const options = optionsOf(flags)
  const format = sheetFormatOf(COMMAND, file, flags.format, flags.failures ? 'Filters go before --failures.' : '')
  const heldOutFile = file.replace(/\.\w+$/, '.held-out$&')
  const files = options.holdOut ? [file, heldOutFile] : [file]
  const inputs = [input, ...(options.mix?.paths ?? [])]
  for (const path of files)
    await assertReplaceable(path, { inputs, marks: TRAINING_COLUMNS, force: flags.force === true })

  const { formulaNotes, renderSheet } = await import('../report/training/sheet.js')
  const { training, heldOut, leftOut, notes } = await withFlagNames(() => gather(options))
  const sheets = trainingSheets([training, heldOut], format)
  const contents = files.map((_, index) => renderSheet(sheets[index]!, format))
  for (const [index, path] of files.entries()) await writeTarget(path, contents[index]!)

  const lines = [
    ...files.map((path, index) => written([training, heldOut][index]!, path)),
    ...leftOut.map((line) => `Left out ${line}.`),
  ]
  process.stdout.write(lines.map((line) => `${logSafe(printable(line))}\n`).join(''))
  if (!options.holdOut && existsSync(heldOutFile)) warn(`${heldOutFile} is older, and ${file} may now hold its rows.`)
  for (const note of [...notes, ...formulaNotes(sheets, format)]) warn(logSafe(note))
}

function optionsOf(flags: Flags): MixOptions {
  validateFlags(COMMAND, flags, RULES)
  requireFlag(flags, 'mix', ['sample', ...DATA_FLAGS])
  requireFlag(flags, 'holdOut', ['splitBy'])
  const { sample, holdOut, seed = 0 } = flags as Record<string, number | undefined>
  const paths = valuesOf(COMMAND, flags, 'mix')?.map(toPath)
  return {
    mix: paths && { paths: [...new Set(paths)], options: dataOptionsOf(COMMAND, flags), sample },
    holdOut: holdOut === undefined ? undefined : { share: holdOut, by: flags.splitBy?.toString() },
    seed,
  }
}

function written(rows: readonly TrainingRow[], path: string): string {
  const countsOf = (key: 'source' | 'label'): string[] => {
    const counts = new Map<string, number>()
    for (const row of rows) counts.set(row[key], (counts.get(row[key]) ?? 0) + 1)
    return [...counts.keys()].sort().map((name) => `${counts.get(name)!.toLocaleString('en-US')} ${name}`)
  }
  const labels = countsOf('label')
  const balance = labels.length <= 6 ? ` Labels: ${labels.join(', ')}.` : ''
  return `Wrote ${counted(rows.length, 'row')} to ${path}: ${countsOf('source').join(', ')}.${balance}`
}
