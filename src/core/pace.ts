import { setImmediate } from 'node:timers/promises'
import { currentContext } from './context.js'

const SLICE_MS = 30

/**
 * For long loops: await the returned function often. It lets timers run now and then, since a timeout cannot
 * fire while a synchronous model holds the event loop, and throws once the test is aborted.
 */
export function pacer(signal = currentContext().signal): () => Promise<void> | undefined {
  let lastPause = performance.now()
  return () => {
    signal?.throwIfAborted()
    if (performance.now() - lastPause < SLICE_MS) return undefined
    return setImmediate().then(() => {
      lastPause = performance.now()
      signal?.throwIfAborted()
    })
  }
}
