import { readingsOf } from '../../cases/inflection.js'
import { matchCase } from '../../core/text.js'
import type { Helpers } from '../helper-models.js'
import { isCommonWord, isStopWord } from '../rules/vocabulary.js'
import { readingsAt, synonymsInContext } from './synonyms.js'
import { candidateList, type Transform } from './transform.js'

const LEAST_LIKELIHOOD = 0.06
const MOST_SYNONYMS = 12
/** A certain sense passes with a cosine of 0.22, and one of 1 in 10 with 0.45. */
const LEAST_EVIDENCE = 2.2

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
 * WordNet's synonyms for which the evidence adds up: a common sense, and a close embedding. The first alone lets
 * through "recital" for "yarn", and the second alone "daughter" for "girl".
 */
export function vettedSynonyms(helpers: Helpers): Transform {
  return async (word, context) => {
    const synonyms = await synonymsInContext(word, context, true)
    const likeliest = synonyms.filter(({ likelihood }) => likelihood >= LEAST_LIKELIHOOD).slice(0, MOST_SYNONYMS)
    const cosines = await Promise.all(
      likeliest.map(({ text }) => helpers.similarity(word.toLowerCase(), text.toLowerCase())),
    )
    const evidence = (likelihood: number, cosine: number): number => Math.log(likelihood) + 10 * Math.min(cosine, 0.6)
    return likeliest.flatMap(({ text, likelihood }, index) =>
      evidence(likelihood, cosines[index]!) >= LEAST_EVIDENCE ? text : [],
    )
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
