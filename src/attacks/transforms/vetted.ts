import { readingsOf } from '../../cases/inflection.js'
import { matchCase } from '../../core/text.js'
import type { Helpers } from '../helper-models.js'
import { isCommonWord, isStopWord } from '../rules/vocabulary.js'
import { readingsAt, synonymsInContext } from './synonyms.js'
import { candidateList, type Transform } from './transform.js'

const LEAST_EVIDENCE = -1

/** Keeps the words whose embedding has at least this cosine with the original's. */
export function closeTo(transform: Transform, helpers: Helpers, least: number): Transform {
  return async (word, context) => {
    const candidates = [...candidateList(await transform(word, context))]
    const cosines = await Promise.all(
      candidates.map((other) => helpers.similarity(word.toLowerCase(), other.toLowerCase())),
    )
    return candidates.filter((_, index) => cosines[index]! >= least)
  }
}

/**
 * WordNet's synonyms for which the evidence adds up: a common sense, a close embedding, and a place in the sentence
 * that a masked language model finds nearly as likely as the original's. Each alone lets too much through.
 */
export function vettedSynonyms(helpers: Helpers): Transform {
  return async (word, context) => {
    const synonyms = (await synonymsInContext(word, context, true))
      .filter(({ likelihood }) => likelihood >= 0.03)
      .slice(0, 12)
    const scored = await Promise.all(
      synonyms.map(async ({ text, likelihood }) => {
        const cosine = await helpers.similarity(word.toLowerCase(), text.toLowerCase())
        return { text, evidence: Math.log(likelihood) / 2 + 10 * (Math.min(cosine, 0.65) - 0.5) }
      }),
    )
    const hopeful = scored.filter(({ evidence }) => evidence >= LEAST_EVIDENCE)
    if (hopeful.length === 0) return undefined
    const [own, ...fits] = await helpers.fit(context, [word, ...hopeful.map(({ text }) => text)])
    const misfit = (index: number): number => 0.4 * Math.max(0, Math.log(own! / fits[index]!))
    return hopeful.filter(({ evidence }, index) => evidence - misfit(index) >= LEAST_EVIDENCE).map(({ text }) => text)
  }
}

/** A masked language model's words for the place that have the part of speech, and if `sameForm` the inflection. */
export function guessed(helpers: Helpers, sameForm: boolean): Transform {
  return async (word, context) => {
    if (!isCommonWord(word)) return undefined
    const readings = await readingsAt(word, context)
    const agrees = (guess: string): boolean =>
      readingsOf(guess).some((a) =>
        readings.some((b) => a.partOfSpeech === b.partOfSpeech && (!sameForm || a.form === b.form)),
      )
    const guesses = (await helpers.guess(context)).map((guess) => guess.word)
    return guesses
      .filter((guess) => guess === guess.toLowerCase() && !isStopWord(guess) && agrees(guess))
      .map((guess) => matchCase(word, guess))
  }
}
