import { counted } from '../../core/show.js'
import { warn } from '../../core/warn.js'
import { renderRel2id } from '../../relations/files/side-files.js'
import { jsonLines } from '../../relations/files/values.js'
import * as relations from '../../relations/index.js'
import { type FlagName, MODEL_FLAGS } from './flags.js'
import { diagnose, exportRows } from './folder-steps.js'
import type { Job } from './job.js'

export interface Step {
  help: string
  flags: readonly FlagName[]
  required?: readonly FlagName[]
  run(job: Job): Promise<void>
}

const OUTPUT = ['output', 'force'] as const
const ATTACK = ['attack', 'trainOn', 'strict', 'maxQueries'] as const

/** A step that turns rows into rows. */
function rowStep(
  help: string,
  flags: readonly FlagName[],
  make: (
    job: Job,
  ) => readonly (relations.RelationRow | relations.PieceRow)[] | Promise<readonly relations.RelationRow[]>,
  required: readonly FlagName[] = flags.includes('model') ? ['model'] : [],
): Step {
  return { help, flags: [...flags, ...OUTPUT], required, run: async (job) => job.writeRows(await make(job)) }
}

export const STEPS: Record<string, Step> = {
  diagnose: {
    help: 'Run all five diagnoses, print original against diagnosed scores, and write the report',
    flags: [...MODEL_FLAGS, 'na', 'rules', ...ATTACK, 'costlySample', 'outputDir', 'force'],
    required: ['model'],
    run: diagnose,
  },
  evaluate: {
    help: 'Print accuracy, precision, recall and micro-F1 as JSON',
    flags: [...MODEL_FLAGS, 'na'],
    required: ['model'],
    async run(job) {
      const scores = await relations.evaluate(await job.model(), job.rows, {
        ...job.options<{ na?: string }>('na'),
        ...job.progress,
      })
      job.bar.end()
      console.log(JSON.stringify({ rows: job.rows.length, ...scores }))
    },
  },
  convert: rowStep('Write TACRED or OpenNRE rows in any of the forms', ['format'], (job) => job.rows),
  merge: rowStep('Join files, without repeats', [], (job) => relations.mergeRows(job.rows)),
  rel2id: {
    help: 'Number the relations, with NA first',
    flags: OUTPUT,
    run(job) {
      const names = relations.listRelations(job.rows)
      return job.write(renderRel2id(names), counted(names.length, 'relation'))
    },
  },
  export: {
    help: 'Write train.jsonl and rel2id.json for your trainer, with weights if there are rules',
    flags: ['rules', 'outputDir', 'force'],
    run: exportRows,
  },
  perturb: {
    help: '1. Write each row and its variants',
    flags: ['parts', ...OUTPUT],
    run: async (job) =>
      job.writeRows(
        await relations.perturbRows(job.rows, {
          ...job.options<relations.PerturbOptions>('parts', 'seed'),
          ...job.progress,
        }),
      ),
  },
  'filter-correct': rowStep('2. Keep the rows that the model gets right', MODEL_FLAGS, async (job) =>
    relations.filterCorrect(await job.model(), job.rows, job.progress),
  ),
  attack: {
    help: '2. Write the variants that fool the model. Goes on where it was stopped',
    flags: [...MODEL_FLAGS, ...ATTACK, 'jobs', 'entities', 'originals', ...OUTPUT],
    required: ['model'],
    async run(job) {
      const options = job.options<relations.AttackRowsOptions>(
        'attack',
        'strict',
        'maxQueries',
        'jobs',
        'entities',
        'seed',
      )
      const more = { trainOn: await job.trainOn(), journal: job.journal, ...job.progress }
      await job.writeRows(await relations.attackRows(await job.model(), job.rows, { ...options, ...more }))
      await job.dropJournal()
    },
  },
  attribute: {
    help: '3. Weigh the word pieces of each row. Goes on where it was stopped',
    flags: [...MODEL_FLAGS, 'method', 'steps', 'tolerance', ...OUTPUT],
    required: ['model'],
    async run(job) {
      const options = job.options<{ method?: 'occlusion'; steps?: number; tolerance?: number }>(
        'method',
        'steps',
        'tolerance',
      )
      const found = await relations.attributeRows(await job.model(), job.rows, {
        ...options,
        journal: job.journal,
        ...job.progress,
      })
      await job.write(jsonLines(found), counted(found.length, 'attribution'))
      await job.dropJournal()
    },
  },
  counterfactual: {
    help: '3. Delete the weightiest word of each row, and label it NA',
    flags: ['attributions', 'count', 'threshold', 'na', 'entities', 'originals', ...OUTPUT],
    required: ['attributions'],
    async run(job) {
      const attributions = await relations.readAttributions(job.flags.attributions!)
      await job.writeRows(
        relations.counterfactualRows(job.rows, attributions, job.options('count', 'threshold', 'na', 'entities')),
      )
    },
  },
  'fix-length': rowStep('3. Pad or cut rows of word pieces', ['maxLength', 'entityMarkers'], (job) =>
    relations.fixLength(job.rows as unknown as relations.PieceRow[], job.options('maxLength', 'entityMarkers')),
  ),
  rules: {
    help: '4. List the words most typical of each relation, for you to edit',
    flags: ['count', ...OUTPUT],
    async run(job) {
      const rules = relations.findRules(job.rows, job.options('count'))
      await job.write(
        `${JSON.stringify(rules, null, 2)}\n`,
        `the rules of ${counted(Object.keys(rules).length, 'relation')}`,
      )
      if (Object.keys(rules).length < 3)
        warn('With fewer than three relations, no word scores above 0. Write the rules yourself.')
    },
  },
  'mask-rules': rowStep(
    "4. Blank the rule words of each row's relation",
    ['rules', 'entities', 'originals'],
    async (job) =>
      relations.maskByRules(job.rows, await relations.readRules(job.flags.rules!), job.options('entities')),
    ['rules'],
  ),
  'only-entities': rowStep('5. Drop all but the entities', ['originals'], (job) => relations.onlyEntities(job.rows)),
  'mask-random': rowStep('5. Delete the entities of a share of the rows', ['ratio', 'originals'], (job) =>
    relations.maskEntities(job.rows, job.options('ratio', 'seed')),
  ),
  'mask-frequency': rowStep('5. Delete the entities of frequent pairs', ['originals'], (job) =>
    relations.maskFrequent(job.rows, job.options('seed')),
  ),
  debias: rowStep('5. Keep the rows whose entities alone do not give the answer', MODEL_FLAGS, async (job) =>
    relations.debiasedRows(await job.model(), job.rows, job.progress),
  ),
}
