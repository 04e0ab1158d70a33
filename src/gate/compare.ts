import type { CheckKind } from '../checks/result.js'
import { counted } from '../core/show.js'
import { wilson } from '../stats/intervals.js'
import { holm, mcnemar } from '../stats/significance.js'
import type { ChangedCase, CheckPlace, CheckRecord, Run } from './records.js'

/** A run, and what to call it. */
export interface NamedRun {
  name: string
  run: Run
}

export interface CompareOptions {
  /** The most that all checks together may risk of calling an equal model worse. */
  alpha: number
  /** Lets checks of the first run be gone from the last, or have no case in common with it. */
  allowMissing?: boolean
}

export interface Rate {
  failed: number
  failureRate: number
  interval: [number, number]
}

/** A case whose verdict changed, as the run in which it is worse saw it. Only the id, if it was wrong unattacked. */
export type ComparedCase = ChangedCase | { id: string }

export interface ComparedCheck extends CheckPlace {
  kind: CheckKind
  /** Cases that every run with this check has. Everything below counts these alone. */
  common: number
  /** Cases that only some of those runs have. */
  leftOut: number
  /** One for each run; null where a run between the first and the last lacks the check. */
  rates: (Rate | null)[]
  broken: ComparedCase[]
  fixed: ComparedCase[]
  /** One-sided exact McNemar test that the last run is worse than the first. */
  p: number
  /** `p` after Holm's correction for the number of checks. */
  adjustedP: number
  change: 'worse' | 'better' | 'within chance' | 'same'
}

export interface Comparison {
  formatVersion: 1
  /** `incomplete`: nothing is significantly worse, but there are `problems`. */
  verdict: 'worse' | 'incomplete' | 'not worse'
  alpha: number
  runs: { name: string; models: string[] }[]
  /** In the order of the last run. */
  checks: ComparedCheck[]
  /** What could not be compared and should have been. */
  problems: Remark[]
  /** What else was left out. */
  notes: Remark[]
}

/** `text` is ours; `subject` and `detail` may hold users' text. */
export interface Remark {
  subject: string
  text: string
  detail?: string
}

type PairedCheck = Omit<ComparedCheck, 'adjustedP' | 'change'>

const PASSING = 0
const FAILING = 1
const WRONG_UNATTACKED = 2

/** Sets two or more runs side by side on their common cases, and tests the last against the first. */
export function compareRuns(runs: readonly NamedRun[], { alpha, allowMissing }: CompareOptions): Comparison {
  const byKey = runs.map(({ run }) => new Map(run.checks.map((check) => [keyOf(check), check])))
  const [first, last] = [byKey[0]!, byKey.at(-1)!]
  const lastRun = runs.at(-1)!
  const errored = new Set(lastRun.run.errors.map(keyOf))

  const paired = [...last.keys()].filter((key) => first.has(key)).map((key) => pair(byKey.map((run) => run.get(key))))
  const checks = judge(
    paired.filter(({ common }) => common > 0),
    alpha,
  )
  const gone = [...first].filter(([key]) => !last.has(key) && !errored.has(key)).map(([, check]) => check)
  const added = [...last].filter(([key]) => !first.has(key)).map(([, check]) => check)
  const missing = [
    ...gone.map((check) => remarkOn(check, 'is missing from the last run')),
    ...paired.filter(({ common }) => common === 0).map((check) => remarkOn(check, 'has no case that all runs share')),
  ]
  const problems = [
    ...(checks.length === 0 ? [{ subject: lastRun.name, text: 'has no case in common with the first run' }] : []),
    ...errorsOf(lastRun.run),
    ...(allowMissing ? [] : missing),
  ]
  const notes = [
    ...runs.flatMap(({ name, run }) =>
      run.partial ? [{ subject: name, text: 'is a partial run', detail: run.partial }] : [],
    ),
    ...(allowMissing ? missing : []),
    ...runs.slice(0, -1).flatMap(({ name, run }) => errorsOf(run, `${name}: `)),
    ...added.map((check) => remarkOn(check, 'is not in the first run')),
    ...checks
      .filter(({ leftOut }) => leftOut > 0)
      .map((check) => remarkOn(check, `leaves out ${counted(check.leftOut, 'case')} that not all runs judged`)),
  ]
  const isWorse = checks.some(({ change }) => change === 'worse')
  return {
    formatVersion: 1,
    verdict: isWorse ? 'worse' : problems.length > 0 ? 'incomplete' : 'not worse',
    alpha,
    runs: runs.map(({ name, run }) => ({ name, models: [...new Set(run.checks.map(({ model }) => model))] })),
    checks,
    problems,
    notes,
  }
}

/** macOS may spell an accent in a file's name as two characters where other systems have one. */
export function keyOf({ file, project, name }: CheckPlace): string {
  return JSON.stringify([file.normalize(), project, name])
}

export function remarkOn({ file, project, name }: CheckPlace, text: string): Remark {
  return { subject: [project, file, name !== file && name].filter(Boolean).join(' > '), text }
}

function errorsOf(run: Run, whose = ''): Remark[] {
  return run.errors.map((error) => ({ ...remarkOn(error, 'could not be judged'), detail: whose + error.message }))
}

/** Each case's standing, higher being worse. A case that is listed twice counts once, at its worst. */
export function standings(check: CheckRecord): Map<string, number> {
  const standing = new Map<string, number>()
  for (const id of check.passingIds) standing.set(id, PASSING)
  for (const { id } of check.failures) standing.set(id, FAILING)
  for (const id of check.wrongIds) standing.set(id, WRONG_UNATTACKED)
  return standing
}

function pair(records: readonly (CheckRecord | undefined)[]): PairedCheck {
  const all = records.map((record) => record && standings(record))
  const present = all.filter((standing) => standing !== undefined)
  const [before, after] = [present[0]!, present.at(-1)!]
  const ids = [...after.keys()].filter((id) => present.every((standing) => standing.has(id)))
  const brokenIds = ids.filter((id) => after.get(id)! > before.get(id)!)
  const fixedIds = ids.filter((id) => after.get(id)! < before.get(id)!)
  const { file, project, name, capability, kind } = records.at(-1)!
  return {
    file,
    project,
    name,
    capability,
    kind,
    common: ids.length,
    leftOut: new Set(present.flatMap((standing) => [...standing.keys()])).size - ids.length,
    rates: all.map((standing) => (standing ? rateOn(ids, standing) : null)),
    broken: casesOf(records.at(-1)!, brokenIds),
    fixed: casesOf(records[0]!, fixedIds),
    p: mcnemar(brokenIds.length, fixedIds.length),
  }
}

function rateOn(ids: readonly string[], standing: Map<string, number>): Rate {
  const failed = ids.filter((id) => standing.get(id) !== PASSING).length
  return { failed, failureRate: failed / ids.length, interval: wilson(failed, ids.length) }
}

/** Worst first, as the run has them. */
function casesOf({ failures }: CheckRecord, ids: readonly string[]): ComparedCase[] {
  const wanted = new Set(ids)
  const found = failures.filter(({ id }) => wanted.delete(id))
  return [...found, ...Array.from(wanted, (id) => ({ id }))]
}

function judge(checks: readonly PairedCheck[], alpha: number): ComparedCheck[] {
  const worse = holm(checks.map(({ p }) => p))
  const better = holm(checks.map(({ broken, fixed }) => mcnemar(fixed.length, broken.length)))
  function changeOf({ broken, fixed }: PairedCheck, index: number): ComparedCheck['change'] {
    if (worse[index]! < alpha) return 'worse'
    if (better[index]! < alpha) return 'better'
    return broken.length + fixed.length > 0 ? 'within chance' : 'same'
  }
  return checks.map((check, index) => ({ ...check, adjustedP: worse[index]!, change: changeOf(check, index) }))
}
