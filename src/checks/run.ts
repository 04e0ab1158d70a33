import { pacer } from '../core/pace.js'
import { warn } from '../core/warn.js'
import { type ModelLike, runnerFor } from '../models/model.js'
import type { Runner } from '../models/runner.js'
import { missedLimits, requireEnoughJudged, upperBoundOf } from './budget.js'
import { earlyStopChunks } from './early-stop.js'
import { LabelDoubts } from './label-doubts.js'
import { type Settings, settingsOf } from './options.js'
import type { Plan, Verdict } from './plan.js'
import type { Result } from './result.js'
import { Tally } from './tally.js'

/** Cases are judged this many at a time: enough to fill batches, few enough that a million never sit in memory. */
const CHUNK_SIZE = 5000

export interface Run<I> {
  result: Result<I>
  settings: Settings
  runner: Runner<I>
}

export interface RunOptions<I> {
  /** The caller compares the verdicts with a snapshot. */
  snapshotted?: boolean
  onVerdict?(verdict: Verdict<I>): void
}

/** Judges a model by a plan. Throws only when the check could not be judged. */
export async function runCheck<I>(
  model: ModelLike<I>,
  plan: Plan<I>,
  { snapshotted = false, onVerdict }: RunOptions<I> = {},
): Promise<Run<I>> {
  const settings = settingsOf(`${plan.kind}()`, plan.options, snapshotted)
  const { items, sampledFrom } = plan.select(settings)
  const runner = await runnerFor(model, settings.repeats)
  const tally = new Tally<I>(settings)
  const doubts = new LabelDoubts(plan.kind)
  const pace = pacer()

  const stopsEarly = settings.earlyStop && !runner.wantsAllAtOnce
  const early = stopsEarly ? earlyStopChunks(await gather(items), tally, settings) : undefined
  const chunks = early?.chunks ?? chunksOf(items, runner.wantsAllAtOnce ? Number.POSITIVE_INFINITY : CHUNK_SIZE)
  for await (const chunk of chunks) {
    for (const verdict of await plan.judge(chunk, runner, settings)) {
      tally.add(verdict)
      doubts.add(verdict)
      onVerdict?.(verdict)
    }
    await pace()
  }
  runner.labels.verify()
  requireEnoughJudged(tally, settings, runner.name)
  const doubt = doubts.doubt(runner.name)
  if (doubt) warn(doubt)

  const { queries, truncated, inconsistent } = runner.usage
  const counts = tally.summary()
  const missed = missedLimits(counts, settings)
  const result: Result<I> = {
    kind: plan.kind,
    ...counts,
    passed: missed.length === 0,
    budget: settings.budget,
    missed,
    queries,
    truncated,
    ...plan.summary?.(),
  }
  if (sampledFrom !== undefined) result.sampledFrom = sampledFrom
  if (settings.confidence !== undefined) result.upperBound = upperBoundOf(counts, settings.confidence)
  if (early?.remaining()) result.stoppedEarly = { remaining: early.remaining() }
  if ((settings.repeats ?? 1) > 1) result.inconsistent = inconsistent
  return { result, settings, runner }
}

async function* chunksOf<T>(items: Iterable<T>, size: number): AsyncGenerator<T[]> {
  const pace = pacer()
  let chunk: T[] = []
  for (const item of items) {
    // A sparse filter makes items slowly.
    const pause = pace()
    if (pause) await pause
    if (chunk.push(item) < size) continue
    yield chunk
    chunk = []
  }
  if (chunk.length > 0) yield chunk
}

async function gather<T>(items: Iterable<T>): Promise<T[]> {
  for await (const all of chunksOf(items, Number.POSITIVE_INFINITY)) return all
  return []
}
