import type { RunnerTask } from 'vitest'
import type { TestModule, Vitest } from 'vitest/node'
import { portablePath } from '../core/files.js'
import { compareText } from '../core/json.js'
import type { CheckRecord, ErrorRecord } from '../gate/records.js'
import { type SnapshotEntry, snapshotKey } from '../gate/snapshot-file.js'
import { statusOf } from '../report/words.js'
import { placeOf } from './place.js'
import { isSpecFile, PROVIDED, type Provided } from './provided.js'
import { outcomesOf } from './task-meta.js'

/** What came of one test file in one project. */
export interface FileResult {
  module: TestModule
  options: Provided
  /** Whether it is a model spec: by its path, or because it ran a check. */
  isSpec: boolean
  checks: CheckRecord[]
  errors: ErrorRecord[]
  skippedTests: number
  /** New snapshot entries, by key. */
  entries: Map<string, SnapshotEntry>
  /** The keys of the tests that may not have reached all their checks. */
  unfinishedTests: string[]
}

/** The results of the files that ran under the plugin, in an order that no shard or worker count changes. */
export function gatherResults(vitest: Vitest, modules: readonly TestModule[]): FileResult[] {
  return modules
    .filter((module) => module.project.getProvidedContext()[PROVIDED])
    .sort((a, b) => compareText(a.moduleId, b.moduleId) || compareText(a.project.name, b.project.name))
    .map((module) => gatherFile(vitest, module))
}

function gatherFile(vitest: Vitest, module: TestModule): FileResult {
  const options = module.project.getProvidedContext()[PROVIDED]!
  const file = portablePath(vitest.config.root, module.moduleId)
  const result: FileResult = {
    module,
    options,
    isSpec: isSpecFile(options, module.moduleId),
    checks: [],
    errors: [],
    skippedTests: 0,
    entries: new Map(),
    unfinishedTests: [],
  }

  function visit(task: RunnerTask): void {
    const place = placeOf(task, file)
    let explained = false
    for (const outcome of outcomesOf(task.meta)) {
      result.isSpec = true
      if ('error' in outcome) result.errors.push({ ...outcome.error, file })
      else result.checks.push({ ...outcome.check, file })
      if ('check' in outcome && outcome.entry) result.entries.set(snapshotKey(outcome.check), outcome.entry)
      explained ||= 'error' in outcome || statusOf(outcome.check) === 'failed'
    }
    // An import that throws, a hook, a plain assertion: the reports must not show such a run as passing.
    const error = task.result?.state === 'fail' ? task.result.errors?.[0] : undefined
    if (error && !explained) result.errors.push({ ...place, message: String(error.message) })

    if (task.type !== 'test') {
      task.tasks.forEach(visit)
      return
    }
    const state = task.result?.state
    if (state !== 'pass' && state !== 'fail' && task.mode !== 'todo') result.skippedTests++
    if (state !== 'pass' || task.fails) result.unfinishedTests.push(snapshotKey(place))
  }

  visit(vitest.state.idMap.get(module.id)!)
  return result
}
