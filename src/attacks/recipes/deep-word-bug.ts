import { is, validateOptions } from '../../core/options.js'
import { words } from '../../core/text.js'
import { allLetterEdits } from '../../perturb/letter-edits.js'
import type { Attack } from '../attack.js'
import { ranked } from '../search/ranked.js'
import { runSearch } from '../search/search.js'

/** Typos in the words that matter most to the model (Gao et al. 2018). */
export function deepWordBug(options: { strict?: boolean } = {}): Attack {
  validateOptions('attack.deepWordBug()', options, { strict: is.boolean })
  return {
    name: 'deepWordBug',
    constraints: ['one typo in a word', 'at most 30% of the words'],
    aim: async () => async (victim) => {
      const { text, margin = 0 } = victim.original
      const all = words(text)
      const slots = all
        .map((word) => ({
          ...word,
          candidates: victim.random.shuffle(
            (['swap', 'drop', 'replace', 'insert'] as const).flatMap((kind) =>
              victim.random.shuffle(allLetterEdits(word.text, kind)).slice(0, 8),
            ),
          ),
        }))
        .filter(({ text, candidates }) => text.length > 3 && candidates.length > 0)
      const space = { text, slots, maxChanges: Math.ceil(all.length * 0.3), allows: async () => true }
      const found = await runSearch(ranked(space, margin), space, victim)
      if (found === 'barred') return { end: 'untouched', reason: 'no word that the attack may change' }
      if (typeof found === 'string') return { end: found }
      return { end: 'fooled', reading: found.reading, changedWords: found.changes.size, words: all.length }
    },
  }
}
