import type { Attack } from '../attack.js'
import { type HelperOptions, helperRules, helpersOf } from '../helper-models.js'
import { type AttackOptions, attackOf, validateAttackOptions } from '../recipe.js'
import { sentenceSimilarity } from '../rules/similarity.js'
import { stopWords } from '../rules/spared.js'
import { ranked } from '../search/ranked.js'
import { nearSynonyms } from '../transforms/near-synonyms.js'
import { CAREFUL_SWAPS, carefully, likelySynonyms } from '../transforms/synonyms.js'
import { allOf, firstOf } from '../transforms/transform.js'
import { closeTo, vettedSynonyms } from '../transforms/vetted.js'

const WORD_COSINE = 0.5
/** The paper's angular similarity of 0.8408. */
const SENTENCE_COSINE = 0.88

/** Words of like meaning that leave the sentence's embedding close to what it was (Jin et al. 2020). English only. */
export function textFooler(options: AttackOptions & HelperOptions = {}): Attack {
  validateAttackOptions('textFooler', options, helperRules)
  const { strict = true } = options
  const helpers = helpersOf(options)
  const transform = strict
    ? carefully(nearSynonyms(vettedSynonyms(helpers)))
    : allOf(
        nearSynonyms(() => undefined),
        closeTo(firstOf(50, likelySynonyms(0, true)), helpers, WORD_COSINE),
      )
  const swaps = strict
    ? [{ says: 'close synonyms' }, CAREFUL_SWAPS]
    : [{ says: `synonyms, listed or with a cosine of at least ${WORD_COSINE}` }, { says: 'same part of speech' }]
  return attackOf(
    {
      name: 'textFooler',
      search: () => ranked,
      transform,
      rules: [...swaps, sentenceSimilarity(helpers, SENTENCE_COSINE), stopWords],
      englishOnly: true,
    },
    options,
  )
}
