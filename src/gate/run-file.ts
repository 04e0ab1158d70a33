import { ModelSpecsError } from '../core/errors.js'
import { type PathLike, toPath, writeAtomically } from '../core/files.js'
import type { Run } from './records.js'
import { field, type Shape } from './shape.js'
import { readStoredJson, type StoredFormat } from './stored-json.js'

export const RUN_FILE = 'run.json'

const { string, number, boolean, optional, nullable, listOf, object, oneOf, anything, recordOf } = field

const kind = oneOf('mft', 'inv', 'dir', 'adversarial')
const place = { file: string, project: optional(string), name: string, capability: string }
const prediction = object({ label: string, scores: optional(recordOf(number)), labels: optional(listOf(string)) })
const example = {
  input: anything,
  prediction: optional(prediction),
  variantPrediction: optional(prediction),
  expected: optional(string),
  reason: optional(string),
}
const rate = { total: number, failed: number, failureRate: number, interval: listOf(number, 2) }
const changedCases = listOf(object({ ...example, id: string }))

const check: Shape = object({
  ...place,
  ...rate,
  kind,
  model: string,
  seed: number,
  skipped: number,
  queries: number,
  passed: boolean,
  budget: nullable(number),
  missed: listOf(string),
  skipReasons: recordOf(number),
  hotspots: listOf(object({ key: string, value: string, total: number, failed: number })),
  by: optional(object({ key: string, gap: number, groups: listOf(object({ ...rate, value: string })) })),
  failures: listOf(object({ ...example, id: string, prediction })),
  passingIds: listOf(string),
  wrongIds: listOf(string),
  examples: object({ passing: listOf(object(example)), skipped: listOf(object(example)) }),
  snapshot: optional(object({ state: string, regressions: changedCases, fixed: changedCases, missed: listOf(string) })),
})

const runFormat: StoredFormat = {
  noun: 'run file',
  version: 1,
  repair: 'Run the specs again to write a new one.',
  faultIn: (content) =>
    object({
      checks: listOf(check),
      errors: listOf(object({ ...place, kind: optional(kind), message: string })),
      partial: optional(string),
    })(content),
}

export async function readRun(path: PathLike): Promise<Run> {
  const run = await readStoredJson<Run>(toPath(path), runFormat)
  if (run) return run
  throw new ModelSpecsError(`There is no run file at ${toPath(path)}. Run the specs first: npx vitest run model-specs`)
}

/** Writes one check a line, so that the file stays small and still suits line-based tools. */
export function writeRun(path: string, { checks, ...rest }: Run): Promise<void> {
  const lines = checks.map((record) => `\n${JSON.stringify(record)}`).join(',')
  return writeAtomically(path, `${JSON.stringify(rest).slice(0, -1)},"checks":[${lines}\n]}\n`)
}
