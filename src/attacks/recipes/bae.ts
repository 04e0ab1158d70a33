import type { Attack } from '../attack.js'
import { type HelperOptions, helperRules, helpersOf } from '../helper-models.js'
import { type AttackOptions, attackOf, validateAttackOptions } from '../recipe.js'
import { sentenceSimilarity } from '../rules/similarity.js'
import { stopWords } from '../rules/spared.js'
import { ranked } from '../search/ranked.js'
import { CAREFUL_SWAPS, carefully } from '../transforms/synonyms.js'
import { closeTo, guessed } from '../transforms/vetted.js'

/** A masked language model proposes "bad" for "good" as readily as "fine", so a strict attack asks for close words. */
const WORD_COSINE = 0.6
const SENTENCE_COSINE = 0.9363

/** The words that a masked language model would put in a word's place (Garg and Ramakrishnan 2020). English only. */
export function bae(options: AttackOptions & HelperOptions = {}): Attack {
  validateAttackOptions('bae', options, helperRules)
  const { strict = true } = options
  const helpers = helpersOf(options)
  const guesses = guessed(helpers, strict)
  const swaps = strict
    ? [{ says: `word cosine at least ${WORD_COSINE}` }, CAREFUL_SWAPS]
    : [{ says: 'same part of speech' }]
  return attackOf(
    {
      name: 'bae',
      search: () => ranked,
      transform: strict ? closeTo(carefully(guesses), helpers, WORD_COSINE) : guesses,
      rules: [
        { says: "a masked language model's words" },
        ...swaps,
        sentenceSimilarity(helpers, SENTENCE_COSINE),
        stopWords,
      ],
      englishOnly: true,
    },
    options,
  )
}
