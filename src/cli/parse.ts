import { parseArgs } from 'node:util'
import type { CAC } from 'cac'

/** A flag with one of these for its value may be given a number. Any other is given text. */
const NUMERIC = /<(count|number|share|level|weight|pieces|line|column)>/

/** Parses without running the command, and mends two faults of the parser. */
export function parse(cli: CAC, argv: string[]): ReturnType<CAC['parse']> {
  // It knows a switch by its camel-case name alone, and would read "--clear-cache a.yaml" as a flag with a value.
  for (const { isBoolean, negated, name, names, rawName } of cli.commands.flatMap(({ options }) => options)) {
    if (isBoolean && !negated && rawName !== `--${name}`) names.push(rawName.slice(2))
  }
  const parsed = cli.parse(argv, { run: false })
  // It turns names such as "1.10" and "007" into numbers.
  for (const { name, rawName } of cli.matchedCommand?.options ?? []) {
    const values = [parsed.options[name]].flat()
    if (NUMERIC.test(rawName) || !values.some((value) => typeof value === 'number')) continue
    const typed = asTyped(argv, /--([\w-]+)/.exec(rawName)![1]!)
    if (typed.length === values.length) parsed.options[name] = typed.length > 1 ? typed : typed[0]
  }
  return parsed
}

function asTyped(argv: string[], flag: string): unknown[] {
  const options = { [flag]: { type: 'string', multiple: true } } as const
  return [parseArgs({ args: argv.slice(2), options, strict: false }).values[flag] ?? []].flat()
}
