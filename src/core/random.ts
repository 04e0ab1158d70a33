import { ModelSpecsError } from './errors.js'
import { hash32, mix32 } from './hash.js'

/** Randomness that depends on the seed and the input alone. */
export interface Random {
  /** From 0 up to, but not including, 1. */
  next(): number
  /** A whole number from `min` to `max`, both included. */
  int(min: number, max: number): number
  pick<T>(list: readonly T[]): T
  /** A shuffled copy. */
  shuffle<T>(list: readonly T[]): T[]
}

/** A stream of its own for each `key`, so that one case's draws never depend on the cases before it. */
export function createRandom(seed: number, key = ''): Random {
  const text = `${seed}:${key}`
  const salt = hash32(text, 1)
  let counter = hash32(text, 2)

  function next(): number {
    counter = (counter + 0x9e3779b9) | 0
    return mix32(mix32(counter) ^ salt) / 2 ** 32
  }

  function int(min: number, max: number): number {
    if (!Number.isInteger(min) || !Number.isInteger(max) || min > max) {
      throw new ModelSpecsError(`random.int(${min}, ${max}) needs two whole numbers, the smaller one first.`)
    }
    return min + Math.floor(next() * (max - min + 1))
  }

  function pick<T>(list: readonly T[]): T {
    if (list.length === 0) {
      throw new ModelSpecsError('random.pick() got an empty list. Return undefined when there is nothing to change.')
    }
    return list[int(0, list.length - 1)] as T
  }

  function shuffle<T>(list: readonly T[]): T[] {
    const shuffled = [...list]
    for (let last = shuffled.length - 1; last > 0; last--) {
      const other = int(0, last)
      ;[shuffled[last], shuffled[other]] = [shuffled[other] as T, shuffled[last] as T]
    }
    return shuffled
  }

  return { next, int, pick, shuffle }
}
