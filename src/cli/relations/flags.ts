import { is, type Rule } from '../../core/options.js'
import { methodRules } from '../../explain/attribution/method.js'
import { MODEL_FLAG_HELP } from '../../models/load-model.js'
import { pretrainedRules } from '../../models/pretrained/options.js'
import { attackName } from '../../relations/attack/attack-plan.js'
import { formatRule } from '../../relations/files/rows.js'
import { partsRule } from '../../relations/perturb-rows.js'
import { oneValue } from '../data-flags.js'

export interface Flag {
  usage: string
  help: string
  rule: Rule
  /** Turns what the parser gives into what the rule checks. */
  read?(value: unknown): unknown
}

const SHORT_NAMES = new Map<unknown, string>([
  ['pw', 'pwws'],
  ['tf', 'textFooler'],
  ['hf', 'hotFlip'],
  ['uat', 'universalTrigger'],
])

const list = (value: unknown): string[] => [value].flat().flatMap((item) => String(item).split(','))
const flag = (usage: string, help: string, rule: Rule, read?: Flag['read']): Flag => ({ usage, help, rule, read })
const text = (usage: string, help: string): Flag =>
  flag(usage, help, oneValue, (value) => (typeof value === 'number' ? String(value) : value))

/** Each flag once, under the name of the option that it sets. Switches are one word, since the parser needs that. */
export const FLAGS = {
  model: text('--model <model>', MODEL_FLAG_HELP),
  rel2id: text('--rel2id <file>', "Names a checkpoint's outputs, if its config.json does not"),
  maxLength: flag(
    '--max-length <pieces>',
    "The most word pieces in a row (default: the checkpoint's; 128 for fix-length)",
    pretrainedRules.maxLength,
  ),
  entityMarkers: flag(
    '--entity-markers <tokens>',
    'The four markers, with commas (default: [unused0] to [unused3])',
    pretrainedRules.entityMarkers,
    list,
  ),
  na: text('--na <relation>', 'The class for "no relation" (default: NA, na, no_relation, Other or Others)'),
  output: text('--output <file>', 'Write to this file instead of standard output'),
  outputDir: text('--output-dir <folder>', 'The folder to write to (default: .model-specs/relations)'),
  force: flag('--force', 'Replace what is there', is.boolean),
  originals: flag('--originals', 'Also write the rows that were read, first and without repeats', is.boolean),
  format: flag('--format <format>', 'token, text or tacred (default: lines, each row in its own form)', formatRule),
  sample: flag('--sample <count>', 'Take this many rows, chosen by the seed (default: all)', is.count),
  costlySample: flag('--costly-sample <count>', 'How many rows to attack and attribute (default: 200)', is.count),
  seed: flag('--seed <number>', 'Another seed gives other choices (default: 0)', is.integer),
  parts: flag('--parts <parts>', 'Of sent1,ent1,sent2,ent2,sent3 (default: all)', partsRule, list),
  attack: flag(
    '--attack <name>',
    'pwws, textFooler, hotFlip, universalTrigger or another recipe (default: pwws)',
    attackName,
    (value) => SHORT_NAMES.get(value) ?? value,
  ),
  trainOn: text('--train-on <file>', 'Training rows, for a universal trigger, and for the rules of diagnose'),
  strict: flag('--no-strict', "Keep only to the constraints of the attack's paper", is.boolean),
  maxQueries: flag('--max-queries <count>', 'The most predictions for one row (default: 500)', is.count),
  jobs: flag('--jobs <count>', 'Rows attacked side by side, and saved together (default: 32)', is.count),
  entities: flag('--entities', 'Let the words of an entity change too', is.boolean),
  method: flag(
    '--method <method>',
    'gradients or occlusion (default: gradients if the model has them)',
    methodRules.method,
  ),
  steps: flag('--steps <count>', 'The steps to start with (default: 8)', methodRules.steps),
  tolerance: flag(
    '--tolerance <share>',
    "Add steps until the scores' sum is this near (default: 0.05)",
    methodRules.tolerance,
  ),
  attributions: text('--attributions <file>', 'What the step attribute wrote for the same rows'),
  count: flag('--count <count>', 'How many words (default: 1 to delete, 5 for a rule)', is.count),
  threshold: flag('--threshold <weight>', 'The least weight of a deleted word (default: 0.2)', is.rate),
  rules: text('--rules <file>', 'What the step rules wrote, with the true cues struck'),
  ratio: flag('--ratio <share>', 'The share of rows to mask (default: 1)', is.rate),
}

export type FlagName = keyof typeof FLAGS

export const MODEL_FLAGS = ['model', 'rel2id', 'maxLength', 'entityMarkers'] as const
