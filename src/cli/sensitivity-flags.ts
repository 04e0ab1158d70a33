import type { Command } from 'cac'
import { is, rule } from '../core/options.js'
import { DEFAULTS, SENSITIVITY_RULES } from '../explain/sensitivity/options.js'
import { fullPath, type Request, splitList } from '../explain/sensitivity/study/request.js'
import { MODEL_FLAG_HELP } from '../models/load-model.js'
import { DEFAULT_MASKED_LM } from '../models/pretrained/masked-lm.js'
import { addDataFlags, dataOptionsOf, type Flags, oneValue, validateFlags, valuesOf } from './data-flags.js'

const COMMAND = 'model-specs sensitivity'
const TEXT_FLAGS = ['tokenizer', 'maskedModel', 'score', 'calibrateOn', 'ranking', 'midDir', 'outputDir']

export function addSensitivityFlags(command: Command): Command {
  command
    .option('--model <model>', `${MODEL_FLAG_HELP}, or an .onnx or .joblib file. Repeat it to compare`)
    .option('--tokenizer <id>', 'Hub id or folder, for a first checkpoint that was saved without one')
    .option('--words <words>', 'The words to score, with commas (default: the frequent ones)')
    .option('--frequent <count>', `How many frequent words to score (default: ${DEFAULTS.frequent})`)
    .option('--ranking <file>', "A person's ranking to compare with: columns word and rank, or one word a line")
    .option('--sample <count>', `The most texts for one word, or all (default: ${DEFAULTS.sample})`)
    .option('--seed <number>', 'Another seed draws other texts and random substitutes (default: 0)')
    .option('--substitutes <count>', `For each scheme, or a list of words instead (default: ${DEFAULTS.substitutes})`)
    .option('--schemes <names>', 'Any of uniform, 1gram and context (default: all three)')
    .option('--masked-model <id>', `Hub id or folder, for uniform and context (default: ${DEFAULT_MASKED_LM})`)
    .option('--multiple-swap', 'Replace every occurrence in a text, and not only the first')
    .option('--score <name>', 'Follow only the score with this name')
    .option('--calibrate-on <file>', "Labelled cases (default: the folder's val.csv)")
    .option('--calibration <method>', 'temperature, platt or none (default: platt for .onnx and .joblib)')
    .option('--output-dir <folder>', 'For out.csv and the plot (default: out_dir)')
    .option('--mid-dir <folder>', 'For the history, the frequencies and the cache (default: mid_dir)')
    .option('--force', 'Replace files that this command did not write')
  return addDataFlags(command)
}

/** The flags, over what the YAML file says if `data` is one. */
export async function requestOf(data: string | undefined, flags: Flags): Promise<Request> {
  const given = Object.fromEntries(Object.entries(flagRequest(flags)).filter(([, value]) => value !== undefined))
  if (data === undefined || !/\.ya?ml$/i.test(data)) return { data, ...given }
  const { readConfigFile } = await import('../explain/sensitivity/study/config-file.js')
  const { words, tokenizer, modelType, calibration, ...config } = await readConfigFile(fullPath(data))
  return {
    ...config,
    // What the file says of one choice does not hold for another.
    ...(given.frequent === undefined && { words }),
    ...(given.models === undefined && { tokenizer, modelType }),
    ...(given.calibrateOn === undefined && { calibration }),
    ...given,
  }
}

function flagRequest(flags: Flags): Request {
  const list = (key: string): string[] | undefined => valuesOf(COMMAND, flags, key)?.flatMap(splitList)
  const { frequent, seed, multipleSwap, calibration, force } = flags
  const parsed = {
    words: list('words'),
    schemes: list('schemes'),
    substitutes: typeof flags.substitutes === 'number' ? flags.substitutes : list('substitutes'),
    frequent,
    seed,
    multipleSwap,
  }
  validateFlags(COMMAND, parsed, SENSITIVITY_RULES)
  validateFlags(COMMAND, flags, {
    ...Object.fromEntries(TEXT_FLAGS.map((key) => [key, oneValue])),
    sample: is.either(is.count, is.oneOf('all')),
    calibration: is.oneOf('temperature', 'platt', 'none'),
    input: rule('one column', (value) => !Array.isArray(value)),
  })
  return {
    ...Object.fromEntries(TEXT_FLAGS.map((key) => [key, flags[key]?.toString()])),
    ...parsed,
    sample: flags.sample === 'all' ? Number.POSITIVE_INFINITY : flags.sample,
    models: valuesOf(COMMAND, flags, 'model'),
    columns: dataOptionsOf(COMMAND, flags),
    calibration,
    force,
  } as Request
}
