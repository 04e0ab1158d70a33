import type { CAC } from 'cac'

/** No argument of a process can hold this character. */
const GUARD = '\0'

/**
 * Parses without running the command, and gives every value as it was typed. Left alone, the parser turns names such as
 * "1.10" and "007" into numbers, and takes "-1" for a flag.
 */
export function parse(cli: CAC, argv: readonly string[]): ReturnType<CAC['parse']> {
  // It knows a switch by its camel-case name alone, and would read "--clear-cache a.yaml" as a flag with a value.
  for (const { isBoolean, negated, name, names, rawName } of cli.commands.flatMap(({ options }) => options)) {
    if (isBoolean && !negated && rawName !== `--${name}`) names.push(rawName.slice(2))
  }
  const { args, options } = cli.parse(argv.map(guarded), { run: false })
  cli.rawArgs = [...argv]
  cli.args = args.map(unguarded)
  cli.options = Object.fromEntries(Object.entries(options).map(([name, value]) => [name, unguarded(value)]))
  return { args: cli.args, options: cli.options }
}

function guarded(argument: string): string {
  const flag = /^--[^=]+=/.exec(argument)?.[0] ?? ''
  const value = argument.slice(flag.length)
  return Number.isNaN(Number(value)) ? argument : `${flag}${GUARD}${value}`
}

function unguarded<T>(value: T): T {
  if (Array.isArray(value)) return value.map(unguarded) as T
  return typeof value === 'string' ? (value.replace(GUARD, '') as T) : value
}
