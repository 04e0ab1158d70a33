import { portablePath } from '../core/files.js'
import { readSnapshot, snapshotKey, snapshotPathOf, writeSnapshot } from '../gate/snapshot-file.js'
import type { FileResult } from './gather.js'

export interface SnapshotUpkeep {
  /** As "spec file: entry". */
  unused: string[]
  pruned: number
}

export interface UpkeepRules {
  root: string
  /** Whether every test and every project of this file was asked to run. If not, nothing counts as unused. */
  ranWhole: boolean
  /** `-u`: unused entries are removed. */
  prune: boolean
}

/**
 * Stores the entries that the workers made, and finds those that no test used. Only the main process writes, so
 * concurrent tests and projects cannot overwrite each other.
 */
export async function keepSnapshots(
  specFile: string,
  results: readonly FileResult[],
  rules: UpkeepRules,
): Promise<SnapshotUpkeep> {
  const path = snapshotPathOf(specFile)
  const snapshot = await readSnapshot(path)
  const entries = results.flatMap((result) => [...result.entries])
  for (const [key, entry] of entries) snapshot.set(key, entry)

  const used = new Set(results.flatMap(({ checks }) => checks.filter((check) => check.snapshot).map(snapshotKey)))
  const unfinished = results.flatMap((result) => result.unfinishedTests)
  const mayBeUsed = (key: string): boolean =>
    used.has(key) ||
    unfinished.some((test) => key === test || key.startsWith(`${test} > `) || key.startsWith(`${test} #`))
  // A file or a `describe` that threw while it was read has tests that Vitest never saw.
  const allTestsKnown = results.every(({ module }) =>
    [module, ...module.children.allSuites()].every(
      (suite) => suite.errors().length === 0 && suite.state() !== 'pending' && suite.state() !== 'queued',
    ),
  )
  const unused = allTestsKnown && rules.ranWhole ? [...snapshot.keys()].filter((key) => !mayBeUsed(key)) : []

  // Another machine or config may run projects that this one lacks.
  const projects = results.map(({ module }) => module.project.name)
  const isOfThisRun = (key: string): boolean =>
    projects.some((project) => (project ? key.startsWith(snapshotKey({ project, name: '' })) : !/^\[.*?\] /.test(key)))
  const pruned = rules.prune ? unused.filter(isOfThisRun) : []
  for (const key of pruned) snapshot.delete(key)
  if (entries.length + pruned.length > 0) await writeSnapshot(path, snapshot)
  const file = portablePath(rules.root, specFile)
  const describe = (key: string): string =>
    `${file}: ${key}${isOfThisRun(key) ? '' : ' (of another project, so -u keeps it)'}`
  return { unused: unused.filter((key) => snapshot.has(key)).map(describe), pruned: pruned.length }
}
