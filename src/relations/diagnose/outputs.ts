import { readdir, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { ModelSpecsError } from '../../core/errors.js'
import { counted, printable, show } from '../../core/show.js'
import { RUN_FILE, writeRun } from '../../gate/run-file.js'
import { REPORT_FILE, writeReport } from '../../report/outputs.js'
import { assertReplaceable, writeTarget } from '../../report/training/target.js'
import { writeRelations } from '../files/rows.js'
import type { Diagnosis } from './diagnose.js'
import { PROBES } from './probes.js'

const SCORES_FILE = 'scores.json'
const FILES = [SCORES_FILE, RUN_FILE, REPORT_FILE, ...PROBES.map(({ id }) => `${id}.jsonl`)]

/** Throws if writing a diagnosis there would replace an input, or files that no diagnosis wrote. */
export async function assertUsable(folder: string, inputs: readonly string[], force: boolean): Promise<void> {
  for (const file of FILES) await assertReplaceable(join(folder, file), { inputs, marks: [], force: true })
  const names: string[] = await readdir(folder).catch(() => [])
  const taken = FILES.find((file) => names.includes(file))
  if (taken === undefined) return
  await assertReplaceable(join(folder, SCORES_FILE), { inputs, marks: ['formatVersion', 'comparisons'], force })
  if (force || names.includes(SCORES_FILE)) return
  throw new ModelSpecsError(
    `${show(folder)} has a ${taken} that is from no diagnosis. Choose another folder, or add --force.`,
  )
}

/** The scores, the run file, the page, and the rows behind each line of the table. Gives the page's path. */
export async function writeDiagnosis(folder: string, { run, comparisons, ...rest }: Diagnosis): Promise<string> {
  const lines = comparisons.map(({ rows, ...line }) => ({ ...line, rows: rows.length }))
  const scores = { formatVersion: 1, ...rest, comparisons: lines }
  await writeTarget(join(folder, SCORES_FILE), Buffer.from(`${JSON.stringify(scores)}\n`))
  for (const { id } of PROBES) {
    const [path, found] = [join(folder, `${id}.jsonl`), comparisons.find((line) => line.id === id)]
    await (found ? writeRelations(path, found.rows) : rm(path, { force: true }))
  }
  await writeRun(join(folder, RUN_FILE), run)
  return writeReport(folder, run)
}

/** Original against diagnosed scores in per cent, for a terminal. */
export function diagnosisTable({ model, rows, scores, comparisons, notRun }: Diagnosis): string {
  const figure = (rate: number): string => (100 * rate).toFixed(1)
  const both = (before: number, after: number): string => `${figure(before)} → ${figure(after).padStart(5)}`
  const lines = comparisons.map(({ id, capability, name, rows, original, diagnosed }, index) => [
    capability === comparisons[index - 1]?.capability ? '' : capability,
    name,
    rows.length.toLocaleString('en-US'),
    both(original.accuracy, diagnosed.accuracy),
    // All counterfactuals are NA, which F1 leaves out.
    id === 'counterfactual' ? '' : both(original.microF1, diagnosed.microF1),
  ])
  const table = [['diagnosis', '', 'rows', 'accuracy', 'micro-F1'], ...lines]
  const widths = table[0]!.map((_, column) => Math.max(...table.map((line) => line[column]!.length)))
  const aligned = (cell: string, column: number): string =>
    column < 2 ? cell.padEnd(widths[column]!) : cell.padStart(widths[column]!)
  return [
    `${printable(model)} on ${counted(rows, 'row')}: accuracy ${figure(scores.accuracy)}, micro-F1 ${figure(scores.microF1)}`,
    '',
    ...table.map((line) => line.map(aligned).join('   ').trimEnd()),
    '',
    ...notRun.map(({ name, reason }) => `Not run: ${name}, as ${reason}.`),
  ].join('\n')
}
