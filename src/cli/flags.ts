import { SAMPLE_SIZE } from '../cases/sampling.js'
import { ModelSpecsError } from '../core/errors.js'
import { is, type Rule, rule, validateValue } from '../core/options.js'

/** One flag: its line of help, and how what was typed becomes a checked value. */
export interface Flag<T> {
  /** As in `--hold-out <share>`. */
  usage: string
  help: string
  /** `given` is a text, a boolean for a switch, or a list of them where the flag was repeated. */
  read(command: string, given: unknown): T
}

/** A command's flags, each under its name in camel case. */
export type Flags = Readonly<Record<string, Flag<unknown>>>

export type Values<F extends Flags> = { [Key in keyof F]: ReturnType<F[Key]['read']> }

type Optional<T> = Flag<T | undefined>

const SOME_TEXT = rule('some text', (value) => typeof value === 'string' && value !== '')

/** `--hold-out` for `--hold-out <share>`. */
export function nameOf({ usage }: Pick<Flag<unknown>, 'usage'>): string {
  return usage.split(' ')[0]!
}

/** A flag that may be repeated. `convert` gets all of its texts, and the rule checks what that gives. */
export function repeated<T>(
  usage: string,
  help: string,
  valueRule: Rule,
  convert: (texts: string[], command: string) => unknown,
): Optional<T> {
  function read(command: string, given: unknown): T | undefined {
    if (given === undefined) return undefined
    const all = [given].flat()
    for (const one of all) validateValue(command, nameOf({ usage }), one, SOME_TEXT)
    const value = convert(all as string[], command)
    validateValue(command, nameOf({ usage }), value, valueRule)
    return value as T
  }
  return { usage, help, read }
}

/** A flag with one value. */
export function single<T = string>(
  usage: string,
  help: string,
  valueRule: Rule = is.string,
  convert: (text: string) => unknown = String,
): Optional<NoInfer<T>> {
  return repeated<T>(usage, help, valueRule, ([text, ...more], command) => {
    if (more.length === 0) return convert(text!)
    throw new ModelSpecsError(`${command}: ${nameOf({ usage })} takes one value. Give it once.`)
  })
}

/** Text that is no number stays text, for the rule to refuse. */
export function asNumber(text: string): number | string {
  return text.trim() !== '' && Number.isFinite(Number(text)) ? Number(text) : text
}

export function number(usage: string, help: string, valueRule: Rule): Optional<number> {
  return single<number>(usage, help, valueRule, asNumber)
}

/** A count, or `all`, which is `Infinity` in code. */
export function sampleSize(usage: string, help: string): Optional<number> {
  const valueRule = { ...SAMPLE_SIZE, expected: `${is.count.expected}, or all` }
  return single<number>(usage, help, valueRule, (text) => (text === 'all' ? Number.POSITIVE_INFINITY : asNumber(text)))
}

/** `decides` completes "Another seed gives …". */
export function seed(decides: string): Optional<number> {
  return number('--seed <number>', `Another seed gives ${decides} (default: 0)`, is.integer)
}

export function choice<const T extends string>(usage: string, help: string, choices: readonly T[]): Optional<T> {
  return single<T>(usage, help, is.oneOf(...choices))
}

/** One value each time that it is given. */
export function texts(usage: string, help: string): Optional<string[]> {
  return repeated(usage, help, is.strings, (all) => all)
}

/** Values with commas between them, or one each time that it is given. */
export function list<T = string>(usage: string, help: string, valueRule: Rule = is.strings): Optional<NoInfer<T>[]> {
  return repeated<T[]>(usage, help, valueRule, (all) =>
    all.flatMap((text) => text.split(',').flatMap((item) => item.trim() || [])),
  )
}

/** A flag without a value. One that starts with `--no-` gives `false`. */
export function toggle(usage: string, help: string): Optional<boolean> {
  function read(command: string, given: unknown): boolean | undefined {
    const last = [given].flat().at(-1)
    if (last !== undefined) validateValue(command, usage, last, is.boolean)
    return last as boolean | undefined
  }
  return { usage, help, read }
}

export function required<T>(flag: Optional<T>): Flag<T> {
  function read(command: string, given: unknown): T {
    if (given === undefined) throw new ModelSpecsError(`${command} needs ${flag.usage}. ${flag.help}.`)
    return flag.read(command, given)!
  }
  return { ...flag, read }
}

/** Throws if any of `dependents` is given without one of the flags that it belongs to. */
export function assertBelong<F extends Flags>(
  flags: F,
  values: Values<F>,
  dependents: readonly string[],
  ...owners: (keyof F)[]
): void {
  const stray = dependents.find((key) => values[key] !== undefined)
  if (stray === undefined || owners.some((key) => values[key])) return
  const names = owners.map((key) => nameOf(flags[key]!)).join(' or ')
  throw new ModelSpecsError(`${nameOf(flags[stray]!)} belongs to ${names}. Add that, or leave it out.`)
}
