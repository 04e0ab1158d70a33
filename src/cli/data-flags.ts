import type { Command } from 'cac'
import { FILE_RULES } from '../cases/dataset/table/read-table.js'
import { ModelSpecsError } from '../core/errors.js'
import { is, type Rule, rule, validateValue } from '../core/options.js'
import { show } from '../core/show.js'
import type { DataOptions } from '../report/training/data-file.js'

/** As the parser gives them: a number where the text looks like one, and a list where a flag is repeated. */
export type Flags = Readonly<Record<string, unknown>>

/** The flag for each option of `dataset()`. `--format` is the output's, as in the other commands. */
const FLAGS = {
  input: [
    '--input <column>',
    'Column of the input, by name or position from 0. Repeat it for a pair, or as key=column',
  ],
  label: ['--label <column>', 'Column of the label (default: label)'],
  labels: ['--labels <names>', 'New names for the labels, as in 0=NEGATIVE,1=POSITIVE'],
  format: ['--read-as <format>', 'csv, tsv, json, jsonl, parquet, conll or text (default: from the file)'],
  delimiter: ['--delimiter <text>', 'What stands between cells, or tab or space (default: from the file)'],
  header: ['--header <line>', 'true, false or the line of the column names (default: from the file)'],
  quotes: ['--quotes <kind>', 'csv if quotes wrap cells, text if they are characters (default: from the file)'],
  encoding: ['--encoding <name>', 'Such as shift_jis (default: from the file)'],
} as const

export const DATA_FLAGS = ['input', 'label', 'labels', 'readAs', 'delimiter', 'header', 'quotes', 'encoding']

export const oneValue = rule(
  'one value',
  (value) => (typeof value === 'string' && value !== '') || typeof value === 'number',
)
const column = rule("a column's name or its position from 0", (value) =>
  typeof value === 'number' ? value === 0 || is.count.accepts(value) : oneValue.accepts(value),
)
const WORDS = new Map<unknown, unknown>([
  ['tab', '\t'],
  ['\\t', '\t'],
  ['space', ' '],
  ['true', true],
  ['false', false],
])

export function addDataFlags(command: Command): Command {
  for (const [flag, description] of Object.values(FLAGS)) command.option(flag, description)
  return command
}

/** `--hold-out` for `holdOut`. */
function flagName(key: string): string {
  return `--${key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`
}

/** Throws if a flag that was given breaks its rule. */
export function validateFlags(command: string, flags: Flags, rules: Readonly<Record<string, Rule>>): void {
  for (const [key, flagRule] of Object.entries(rules)) {
    if (flags[key] !== undefined) validateValue(command, flagName(key), flags[key], flagRule)
  }
}

/** Throws if any of `dependents` is given without the flag that it belongs to. */
export function requireFlag(flags: Flags, key: string, dependents: readonly string[]): void {
  const stray = flags[key] === undefined ? dependents.find((name) => flags[name] !== undefined) : undefined
  if (stray) throw new ModelSpecsError(`${flagName(stray)} belongs to ${flagName(key)}. Add that, or leave it out.`)
}

/** The values of a flag that may be repeated. */
export function valuesOf(command: string, flags: Flags, key: string): string[] | undefined {
  if (flags[key] === undefined) return undefined
  const values = [flags[key]].flat()
  for (const value of values) validateValue(command, `each ${flagName(key)}`, value, oneValue)
  return values.map(String)
}

export function dataOptionsOf(command: string, flags: Flags): DataOptions {
  const [delimiter, header] = [flags.delimiter, flags.header].map((value) => WORDS.get(value) ?? value)
  const { format: readAs, ...saved } = FILE_RULES
  validateFlags(command, { ...flags, delimiter, header }, { ...saved, readAs, label: column })
  const { label, quotes, encoding } = flags
  const input = flags.input === undefined ? undefined : inputOf(command, [flags.input].flat())
  const names = valuesOf(command, flags, 'labels')
  const labels =
    names && Object.fromEntries(names.flatMap((list) => list.split(',')).map((pair) => renaming(command, pair)))
  return { input, label, labels, format: flags.readAs, delimiter, header, quotes, encoding } as DataOptions
}

function inputOf(command: string, values: unknown[]): unknown {
  for (const value of values) validateValue(command, '--input', value, column)
  const keyed = values.map((value) => /^(\w+)=(.+)$/.exec(String(value)))
  if (keyed.includes(null)) return values.length === 1 ? values[0] : values
  return Object.fromEntries(keyed.map((match) => [match![1], /^\d+$/.test(match![2]!) ? Number(match![2]) : match![2]]))
}

/** Splits at the last "=", since a label may be "<=50K". */
function renaming(command: string, pair: string): [string, string | null] {
  const [, from, to] = /^(.+)(?<![<>])=(.*)$/.exec(pair) ?? []
  if (from !== undefined) return [from.trim(), to!.trim() || null]
  throw new ModelSpecsError(
    `${command}: --labels has ${show(pair)}, which renames nothing. Write old=new for each label, as in 0=NEGATIVE,1=POSITIVE.`,
  )
}

/** Runs work that reads a data file, and has its errors speak of flags where they name an option of `dataset()`. */
export async function withFlagNames<T>(work: () => Promise<T>): Promise<T> {
  try {
    return await work()
  } catch (error) {
    if (!(error instanceof ModelSpecsError)) throw error
    const option = new RegExp(`\`(${Object.keys(FLAGS).join('|')})(?:: '?([^\`']+)'?)?\``, 'g')
    const asFlag = (_: string, name: keyof typeof FLAGS, value?: string): string =>
      FLAGS[name][0].replace(/ <.*/, () => (value ? ` ${value}` : ''))
    const message = error.message.replace(option, asFlag).replace('with null to keep', 'as "old=" to keep')
    throw new ModelSpecsError(message, { cause: error })
  }
}
