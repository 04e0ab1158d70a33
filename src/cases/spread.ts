/** So many draws are read before the first item is given, to learn which values there are. */
const FIRST_LOOK = 20_000
/** A value that has not come up in so many draws counts as used up. */
const PATIENCE = 100_000

interface Queue<T> {
  items: T[]
  taken: number
  lastSeen: number
}

/**
 * Reorders items that come in random order so that each value of `stratum` has one in turn, for as long as it lasts.
 * At most `size` items will be asked for. At least `mustRead` are read, so that no rare value of a list is missed.
 */
export function* spreadEvenly<T>(
  drawn: Iterable<T>,
  stratum: (item: T) => string | undefined,
  size: number,
  mustRead: number,
): Generator<T> {
  const iterator = drawn[Symbol.iterator]()
  const queues = new Map<string | undefined, Queue<T>>()
  const open = new Set<Queue<T>>()
  let read = 0

  function readOne(): boolean {
    const { done, value: item } = iterator.next()
    if (done) return false
    const value = stratum(item)
    const queue = queues.get(value) ?? { items: [], taken: 0, lastSeen: 0 }
    queues.set(value, queue)
    open.add(queue)
    queue.lastSeen = ++read
    if (queue.items.length < size) queue.items.push(item)
    return true
  }

  while (read < mustRead + FIRST_LOOK && readOne());
  while (open.size > 0) {
    for (const queue of open) {
      while (queue.taken === queue.items.length && read - queue.lastSeen < PATIENCE && readOne());
      if (queue.taken < queue.items.length) yield queue.items[queue.taken++]!
      else open.delete(queue)
    }
  }
}
