import { caseId, type Verdict } from '../checks/plan.js'
import type { Example } from '../checks/result.js'
import type { ChangedCase, CheckRecord } from './records.js'

const EXAMPLES_KEPT = 10

/** Gathers what run files and snapshots need beyond a result's failures. */
export class CaseLog {
  readonly passingIds: string[] = []
  /** Cases that were skipped for the model's answer, as in DIR. Another model may be judged on them. */
  readonly skippedIds: string[] = []
  readonly wrong: ChangedCase[] = []
  /** Those among the passing cases that `watched` names. */
  readonly watchedPasses: ChangedCase[] = []
  readonly examples: CheckRecord['examples'] = { passing: [], skipped: [] }

  constructor(private readonly watched: ReadonlySet<string> = new Set()) {}

  add({ outcome, example, identity }: Verdict<unknown>): void {
    if (outcome === 'fail') return
    const kept: Example[] = this.examples[outcome === 'pass' ? 'passing' : 'skipped']
    if (kept.length < EXAMPLES_KEPT) kept.push(example)
    if (!identity) return
    const id = caseId(identity)
    if (outcome === 'wrong') this.wrong.push({ id, ...example })
    else if (outcome === 'skip') this.skippedIds.push(id)
    else this.passingIds.push(id)
    if (outcome === 'pass' && this.watched.has(id)) this.watchedPasses.push({ id, ...example })
  }
}
