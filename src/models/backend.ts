import { currentContext } from '../core/context.js'
import { ModelSpecsError, messageOf } from '../core/errors.js'
import { show } from '../core/show.js'
import type { Prediction } from '../core/types.js'
import { batcher } from './batches.js'
import { cachedPredictor } from './cache/cached-predictor.js'
import { identityOf } from './identity.js'
import type { Description, Source } from './source.js'

/** A loaded model, as one check sees it. */
export interface Connection<I> extends Description {
  /** Set when the names of the scores say nothing about which labels there are. */
  scoresAreNotLabels?: boolean
  /** Set when the source wants all the inputs of a check in one call. */
  wantsAllAtOnce?: boolean
  /** Inputs answered from the disk cache so far. */
  cacheHits(): number
  /** Validated predictions for distinct inputs. */
  predict(inputs: readonly I[]): Promise<Prediction[]>
}

/** What stands behind a model. It uses the disk cache of the context in which it is called. */
export type Backend<I> = () => Promise<Connection<I>>

/** The backend of a source. It loads once, and all its connections share one limit on concurrency and one cache. */
export function backendOf<I>(source: Source<I>): Backend<I> {
  let loading: Promise<Backend<I>> | undefined
  return async () => {
    // A failed load is tried again by the next check, since its cause may have been that one test's timeout.
    loading ??= load(source).catch((error: unknown) => {
      loading = undefined
      if (error instanceof ModelSpecsError) throw error
      throw new ModelSpecsError(`Model ${show(source.name)} could not be loaded: ${messageOf(error)}`, { cause: error })
    })
    return (await loading)()
  }
}

async function load<I>(source: Source<I>): Promise<Backend<I>> {
  const description = (await source.describe?.()) ?? {}
  const labels = source.labels ?? description.labels
  const identity = await identityOf(source, description)
  const predict = batcher(source, labels)
  const cached =
    identity === undefined ? undefined : cachedPredictor(source, identity, description.identity !== undefined, predict)
  const wantsAllAtOnce = source.batchSize === Number.POSITIVE_INFINITY

  return async () => {
    const { cacheDir } = currentContext()
    const predictor = cached && cacheDir ? await cached(cacheDir) : { predict, cacheHits: () => 0 }
    return { labels, identity, wantsAllAtOnce, gradients: description.gradients, ...predictor }
  }
}
