import type { SnapshotOptions } from '../checks/options.js'
import type { Plan } from '../checks/plan.js'
import { runCheck } from '../checks/run.js'
import type { ModelLike } from '../models/model.js'
import { CaseLog } from './case-log.js'
import type { CheckPlace, CheckRecord } from './records.js'
import { holdToSnapshot, troubledIds, type UpdateMode } from './snapshot.js'
import { readSnapshot, type SnapshotEntry, snapshotKey } from './snapshot-file.js'

export interface SnapshotGate {
  path: string
  options: SnapshotOptions
  mode: UpdateMode
}

export interface GatedCheck {
  record: CheckRecord
  /** What the snapshot should now hold for this check, if that has changed. The caller writes it. */
  entry?: SnapshotEntry
}

/** Runs a check, holds it to its snapshot if it has one, and makes its record for the run file. */
export async function runGatedCheck(
  model: ModelLike<unknown>,
  plan: Plan<unknown>,
  place: CheckPlace,
  gate?: SnapshotGate,
): Promise<GatedCheck> {
  const stored = gate && (await readSnapshot(gate.path)).get(snapshotKey(place))
  const log = new CaseLog(troubledIds(stored))
  const { result, settings, runner } = await runCheck(model, plan, {
    snapshotted: gate !== undefined,
    onVerdict: (verdict) => log.add(verdict),
  })
  const snapshot = gate && holdToSnapshot(stored, result, log, gate.options, gate.mode)
  // Without a usable snapshot nothing was compared, and reportOnly waives only verdicts.
  const uncompared = snapshot?.report.state === 'missing' || snapshot?.report.state === 'stale'
  const record: CheckRecord = {
    ...place,
    model: runner.name,
    modelIdentity: runner.identity,
    seed: settings.seed,
    reportOnly: (settings.reportOnly && !uncompared) || undefined,
    ...result,
    passed: result.passed && !snapshot?.report.missed.length,
    snapshot: snapshot?.report,
    cacheHits: runner.usage.cacheHits,
    examples: log.examples,
    wrongIds: log.wrong.map(({ id }) => id),
    passingIds: log.passingIds,
  }
  return { record, entry: snapshot?.entry }
}
