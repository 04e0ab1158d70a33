import { join } from 'node:path'
import { DEFAULT_OUTPUT_DIR } from '../../core/context.js'
import { ModelSpecsError } from '../../core/errors.js'
import { makeIgnoredFolder } from '../../core/files.js'
import { counted, printable } from '../../core/show.js'
import { assertUsable, diagnosisTable, writeDiagnosis } from '../../relations/diagnose/outputs.js'
import { renderRelations } from '../../relations/files/rows.js'
import { renderRel2id } from '../../relations/files/side-files.js'
import * as relations from '../../relations/index.js'
import type { Job } from './job.js'

async function folderOf({ flags }: Job): Promise<string> {
  if (flags.outputDir !== undefined) return flags.outputDir
  await makeIgnoredFolder(DEFAULT_OUTPUT_DIR)
  return join(DEFAULT_OUTPUT_DIR, 'relations')
}

async function rulesOf({ flags }: Job): Promise<relations.Rules | undefined> {
  return flags.rules === undefined ? undefined : relations.readRules(flags.rules)
}

export async function exportRows(job: Job): Promise<void> {
  const folder = await folderOf(job)
  const [data, ids] = [join(folder, 'train.jsonl'), join(folder, 'rel2id.json')]
  for (const path of [data, ids]) await job.assertFree(path)
  const rules = await rulesOf(job)
  const merged = relations.mergeRows(job.rows)
  const [rows, names] = [rules ? relations.weighRows(merged, rules) : merged, relations.listRelations(merged)]
  await job.write(renderRelations(rows), counted(rows.length, 'row'), data)
  await job.write(renderRel2id(names), counted(names.length, 'relation'), ids)
}

export async function diagnose(job: Job): Promise<void> {
  const folder = await folderOf(job)
  await assertUsable(folder, job.inputs, job.flags.force === true)
  const journal = join(folder, 'attributions.partial')
  const options = job.options<relations.DiagnoseOptions>(
    'attack',
    'strict',
    'maxQueries',
    'costlySample',
    'na',
    'seed',
    'sample',
  )
  const more = { trainOn: await job.trainOn(), rules: await rulesOf(job), journal, ...job.progress }
  const report = await relations.diagnose(await job.model(), job.rows, { ...options, ...more })
  job.bar.end()
  console.log(diagnosisTable(report))
  console.log(printable(`Cases and rows: ${await writeDiagnosis(folder, report)}`))
  const { errors } = report.run
  if (errors.every(({ capability }) => capability !== 'counterfactual')) await job.dropJournal(journal)
  if (errors.length > 0) throw new ModelSpecsError(errors.map(({ name, message }) => `${name}: ${message}`).join('\n'))
}
