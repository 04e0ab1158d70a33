import { ModelSpecsError } from '../core/errors.js'
import { counted, nearest, show, showList } from '../core/show.js'
import type { Group, TestCase } from '../core/types.js'
import { groupValue } from './test-case.js'

/** Groups the rows of a list or data file that agree on every `meta` key but these. Each row must find its group. */
export function varyRows<I>(rows: readonly TestCase<I>[], varied: readonly string[]): Group<I>[] {
  const keys = [...new Set(rows.flatMap(({ meta }) => Object.keys(meta ?? {})))]
  const unknown = varied.find((key) => !keys.includes(key))
  if (unknown !== undefined) {
    const fix = keys.length
      ? `Did you mean "${nearest(unknown, keys)}"? The keys are ${showList(keys)}.`
      : 'These cases have no meta: use a template, or list the groups with groups().'
    throw new ModelSpecsError(`vary(): no case has a slot or meta key ${show(unknown)}. ${fix}`)
  }
  const fixed = keys.filter((key) => !varied.includes(key))
  const rule = `Rows form a group when they differ in ${showList(varied)} and agree on every other meta key (${showList(fixed) || 'there is none'}). Keep one key that names each row's group and drop the rest with map(), or list the groups with groups().`

  const found = new Map<string, Map<string, TestCase<I>>>()
  for (const row of rows) {
    const group = found.get(valuesOf(row, fixed)) ?? new Map<string, TestCase<I>>()
    found.set(valuesOf(row, fixed), group)
    const twin = group.get(valuesOf(row, varied))
    if (twin)
      throw new ModelSpecsError(`vary(): ${show(twin.input)} and ${show(row.input)} have the same meta. ${rule}`)
    group.set(valuesOf(row, varied), row)
  }

  const groups = Array.from(found.values(), (group) => [...group.values()])
  const alone = groups.filter((group) => group.length === 1).flat()
  if (alone.length === 0) return groups
  throw new ModelSpecsError(
    `vary(): found no partner for ${counted(alone.length, 'row')}, such as ${show(alone[0]!.input)}. ${rule}`,
  )
}

function valuesOf(row: TestCase<unknown>, keys: readonly string[]): string {
  return JSON.stringify(keys.map((key) => groupValue({ input: row.input, meta: row.meta }, key)))
}
