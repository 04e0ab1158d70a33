import type { Attack } from '../attack.js'
import { type AttackOptions, attackOf, validateAttackOptions } from '../recipe.js'
import { editDistance } from '../rules/limits.js'
import { stopWords } from '../rules/spared.js'
import { ranked } from '../search/ranked.js'
import { noOtherWord, typos } from '../transforms/typos.js'

/** Typos in the words that matter most to the model: a letter swapped, replaced, dropped or added (Gao et al. 2018). */
export function deepWordBug(options: AttackOptions = {}): Attack {
  validateAttackOptions('deepWordBug', options)
  const { strict = true } = options
  const edit = { says: strict ? 'one typo in a word, not in its first or last letter' : 'one typo in a word' }
  return attackOf(
    {
      name: 'deepWordBug',
      search: () => ranked,
      transform: typos(['swap', 'replace', 'drop', 'insert'], strict),
      rules: [edit, ...(strict ? [noOtherWord] : []), editDistance(30), stopWords],
    },
    options,
  )
}
