import { parseArgs } from 'node:util'
import type { CAC } from 'cac'

/** Each value of a flag as it was typed. The parser would turn a name such as "1.10" or "007" into a number. */
export function asTyped({ rawArgs }: CAC, flag: string): string[] {
  const options = { [flag]: { type: 'string', multiple: true } } as const
  const { values } = parseArgs({ args: rawArgs.slice(2), options, strict: false })
  return [values[flag] ?? []].flat().map(String)
}
