import type { CAC } from 'cac'
import { toPath } from '../core/files.js'
import { is } from '../core/options.js'
import { counted, printable, show } from '../core/show.js'
import { warn } from '../core/warn.js'
import type { AugmentOptions } from '../perturb/augment.js'
import { assertReplaceable, writeTarget } from '../report/training/target.js'
import {
  addDataFlags,
  dataOptionsOf,
  type Flags,
  oneValue,
  validateFlags,
  valuesOf,
  withFlagNames,
} from './data-flags.js'
import { progressBar } from './progress.js'
import { sheetFormatOf } from './sheet-format.js'

const COMMAND = 'model-specs augment'
const DEFAULT_PERTURBATIONS = 'synonyms,swapWords,deleteChars'

export function registerAugment(cli: CAC): void {
  const command = cli
    .command('augment <file>', 'Write a data file again with variants of each row, labels kept')
    .option('--with <names>', `Names from perturb, or a module that exports some (default: ${DEFAULT_PERTURBATIONS})`)
    .option('--variants <count>', 'The most variants of one row (default: one for each perturbation)')
    .option('--no-originals', 'Write only the variants')
    .option('--seed <number>', 'Another seed gives other variants (default: 0)')
    .option('--output <file>', 'Write to this .jsonl, .csv or .tsv file instead of standard output')
    .option('--format <format>', 'For standard output: jsonl, csv or tsv (default: jsonl)')
    .option('--force', 'Replace a file that this command did not write')
  addDataFlags(command)
    .example('model-specs augment reviews.csv --output augmented.csv')
    .example('model-specs augment reviews.csv --input body --with typos --with ./slang.js --variants 4')
    .action((file: unknown, flags: Flags) => withFlagNames(() => augment(String(file), flags)))
}

async function augment(file: string, flags: Flags): Promise<void> {
  validateFlags(COMMAND, flags, { variants: is.count, seed: is.integer, output: oneValue, originals: is.boolean })
  const { variants, seed, originals } = flags as AugmentOptions
  const data = dataOptionsOf(COMMAND, flags)
  const output = flags.output?.toString()
  const format = sheetFormatOf(COMMAND, output, flags.format)

  const { loadPerturbations } = await import('../report/training/named-perturbations.js')
  const { augmentFile } = await import('../report/training/augment-file.js')
  const { formulaNotes, renderSheet } = await import('../report/training/sheet.js')
  const perturbations = await loadPerturbations(valuesOf(COMMAND, flags, 'with') ?? [DEFAULT_PERTURBATIONS])
  if (output !== undefined) {
    const inputs = [toPath(file), ...perturbations.flatMap((one) => one.file ?? [])]
    await assertReplaceable(output, { inputs, marks: ['original', 'perturbation'], force: flags.force === true })
  }

  const bar = progressBar('Augmenting')
  const augmented = augmentFile(toPath(file), data, perturbations, { variants, seed, originals }, bar.update)
  const { sheet, cases, changed, made, notes } = await augmented.finally(bar.end)
  const content = renderSheet(sheet, format)
  if (output === undefined) process.stdout.write(content)
  else await writeTarget(output, content)

  const counts = perturbations.map(({ name }, index) => `${made[index]!.toLocaleString('en-US')} by ${name}`)
  const variantCount = counted(
    made.reduce((sum, count) => sum + count),
    'variant',
  )
  const wrote = `Wrote ${counted(sheet.rows.length, 'row')}${output === undefined ? '' : ` to ${output}`}`
  const summary = `${wrote}, with ${variantCount} of ${counted(cases, 'case')} in ${changed.map(show).join(' and ')}: ${counts.join(', ')}.`
  ;(output === undefined ? process.stderr : process.stdout).write(`${printable(summary)}\n`)
  for (const note of [...notes, ...formulaNotes([sheet], format)]) warn(note)
}
