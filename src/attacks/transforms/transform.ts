import type { Random } from '../../core/random.js'
import type { Awaitable } from '../../core/types.js'

/** Where a word stands in the text under attack. */
export interface WordContext {
  /** The original text, before any change. */
  text: string
  start: number
  end: number
  /** Depends on the seed, the input and the word's place alone. */
  random: Random
}

/** What may take a word's place, the most promising first. `undefined` or an empty list leaves the word alone. */
export type Transform = (word: string, context: WordContext) => Awaitable<string | Iterable<string> | undefined>

/** The candidates of several lists in turns. */
export function* inTurns(...lists: Iterable<string>[]): Generator<string> {
  for (let open = lists.map((list) => list[Symbol.iterator]()); open.length > 0; ) {
    for (const iterator of [...open]) {
      const next = iterator.next()
      if (next.done) open = open.filter((other) => other !== iterator)
      else yield next.value
    }
  }
}

export function candidateList(returned: Awaited<ReturnType<Transform>>): Iterable<string> {
  return typeof returned === 'string' ? [returned] : (returned ?? [])
}

export function firstOf(count: number, transform: Transform): Transform {
  return async (word, context) => [...candidateList(await transform(word, context))].slice(0, count)
}

/** The candidates of several transformations in turns. */
export function allOf(...transforms: Transform[]): Transform {
  return async (word, context) =>
    inTurns(...(await Promise.all(transforms.map((transform) => transform(word, context)))).map(candidateList))
}

export function keeping(accepts: (candidate: string) => boolean, transform: Transform): Transform {
  function* accepted(candidates: Iterable<string>): Generator<string> {
    for (const candidate of candidates) if (accepts(candidate)) yield candidate
  }
  return async (word, context) => accepted(candidateList(await transform(word, context)))
}
