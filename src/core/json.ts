import { ModelSpecsError } from './errors.js'
import { show } from './show.js'

const MAX_DEPTH = 100

/** An object that is not an array. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** Orders by code unit, so that files come out the same in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0
}

/** JSON with sorted keys: equal values give equal text. Throws on what JSON would lose, such as NaN or a Map. */
export function canonicalJson(value: unknown): string {
  return write(value, 0)
}

function write(value: unknown, depth: number): string {
  if (typeof value === 'string' || typeof value === 'boolean' || value === null || Number.isFinite(value)) {
    return JSON.stringify(value)
  }
  if (depth > MAX_DEPTH) {
    throw new ModelSpecsError(`A value is circular or nested more than ${MAX_DEPTH} deep. Use a flatter JSON value.`)
  }
  if (Array.isArray(value)) return `[${Array.from(value, (item) => write(item, depth + 1)).join(',')}]`
  if (isRecord(value) && Object.prototype.toString.call(value) === '[object Object]') {
    const keys = Object.keys(value).filter((key) => value[key] !== undefined)
    const fields = keys.sort().map((key) => `${JSON.stringify(key)}:${write(value[key], depth + 1)}`)
    return `{${fields.join(',')}}`
  }
  throw new ModelSpecsError(
    `${show(value)} is not a JSON value. Use strings, finite numbers, booleans, null, arrays and plain objects.`,
  )
}

/** An input as people read it: a string as it is, anything else as JSON. */
export function inputText(input: unknown): string {
  return typeof input === 'string' ? input : canonicalJson(input)
}
