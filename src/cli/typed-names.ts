import type { CAC } from 'cac'
import { asTyped } from './as-typed.js'
import type { Flags } from './data-flags.js'

/** The flags, with those that hold names as they were typed. `names` are as on the command line, without dashes. */
export function withTypedNames<F extends Flags>(cli: CAC, flags: F, names: readonly string[]): F {
  const mended = names.flatMap((name) => {
    const key = name.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase())
    const [parsed, typed] = [[flags[key]].flat(), asTyped(cli, name)]
    if (typed.length !== parsed.length || !parsed.some((value) => typeof value === 'number')) return []
    return [[key, Array.isArray(flags[key]) ? typed : typed[0]]]
  })
  return { ...flags, ...Object.fromEntries(mended) }
}
