import { hash32 } from '../core/hash.js'

export function* mapped<T, U>(items: Iterable<T>, change: (item: T) => U): Generator<U> {
  for (const item of items) yield change(item)
}

export function* filtered<T>(items: Iterable<T>, keep: (item: T) => boolean): Generator<T> {
  for (const item of items) if (keep(item)) yield item
}

export function* chained<T>(lists: Iterable<Iterable<T>>): Generator<T> {
  for (const list of lists) yield* list
}

/** The first `most` items, which is at least 1. It asks for no item beyond them. */
export function* first<T>(items: Iterable<T>, most: number): Generator<T> {
  let taken = 0
  for (const item of items) {
    yield item
    if (++taken >= most) return
  }
}

export function countOf(items: Iterable<unknown>): number {
  let count = 0
  for (const _ of items) count++
  return count
}

/** One item of each list in turn, until all have ended. The seed chooses which list starts. */
export function* inTurn<T>(lists: readonly Iterable<T>[], seed: number): Generator<T> {
  const start = hash32(`turn:${seed}`) % lists.length
  const open = new Set([...lists.slice(start), ...lists.slice(0, start)].map((list) => list[Symbol.iterator]()))
  while (open.size > 0) {
    for (const iterator of open) {
      const { done, value } = iterator.next()
      if (done) open.delete(iterator)
      else yield value
    }
  }
}

/**
 * Gives a function that is true the first time it sees a text. It keeps 62-bit fingerprints in place of the
 * texts, spread over many sets, since one set holds only 2^24 entries and pauses for long as it grows.
 */
export function noveltyTest(): (text: string) => boolean {
  const sets: Set<number>[] = []
  return (text) => {
    const high = hash32(text, 1)
    const fingerprint = (high >>> 11) * 2 ** 32 + hash32(text, 2)
    sets[high & 511] ??= new Set()
    const seen = sets[high & 511]!
    return seen.size < seen.add(fingerprint).size
  }
}
