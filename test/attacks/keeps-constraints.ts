import { diffArrays } from 'diff'
import fc from 'fast-check'
import { expect } from 'vitest'
import type { Attack } from '../../src/attacks/attack.js'
import { check } from '../../src/checks/check.js'
import { hash32 } from '../../src/core/hash.js'
import { changedWords, recorded } from './models.js'

export const FREE = 'charming dull story quickly large bought houses well-made café хороший'.split(' ')
export const STOP = ['the', 'was', 'very']
const FACTS = ['never', "n't", 'seven', '42', 'Okonkwo', 'https://example.com/page', '@someone']
const KEPT = 'keepsake'

const texts = fc
  .array(fc.constantFrom(...FREE, ...FREE, ...STOP, ...FACTS, KEPT, '🙂'), { maxLength: 14 })
  .map((words) => ['story', ...words].join(' '))

/** Every word has a weight of its own, so any change moves the answer. */
function erratic(text: string) {
  const sum = text.split(' ').reduce((total, word) => total + hash32(word) / 2 ** 31 - 1, 0)
  const yes = 1 / (1 + Math.exp(-sum))
  return { scores: { yes, no: 1 - yes } }
}
const labelOf = (text: string) => (erratic(text).scores.yes >= 0.5 ? 'yes' : 'no')

export interface Variant {
  before: string
  after: string
  /** The words of `before` that are gone. */
  changed: string[]
  strict: boolean
}

/** Holds a recipe to what all of them promise, and each example to `own`. Returns how many examples there were. */
export async function keepsConstraints(
  recipe: (options: { strict: boolean }) => Attack,
  own: (variant: Variant) => void,
  { numRuns = 30, needsScores = false } = {},
) {
  let examples = 0
  const settings = fc.record({
    maxQueries: fc.integer({ min: 2, max: 60 }),
    strict: fc.boolean(),
    scores: fc.boolean(),
    seed: fc.nat(),
  })
  const property = fc.asyncProperty(
    fc.array(texts, { minLength: 1, maxLength: 3 }),
    settings,
    async (list, { maxQueries, strict, scores, seed }) => {
      const answer = scores || needsScores ? erratic : labelOf
      const { model, batches } = recorded(({ text }: { text: string; id: number }) => answer(text))
      const cases = [...list, 'a charming story', 'the food was very good'].map((text, id) => ({ text, id }))
      const options = { attack: recipe({ strict }), field: 'text', protect: KEPT, maxQueries, seed }
      const { failures } = await check.adversarial(model, cases, options)

      for (const { id } of cases)
        expect(batches.flat().filter((input) => input.id === id).length).toBeLessThanOrEqual(maxQueries)
      for (const { input, variant } of failures) {
        examples++
        const [before, after] = [input.text, variant!.text]
        const changed = wordsGone(before, after)
        expect(labelOf(after)).not.toBe(labelOf(before))
        expect(changed).not.toContain(KEPT)
        if (strict) {
          expect(changed.filter((word) => FACTS.includes(word))).toEqual([])
          const words = before.split(/[ /]+/).filter((word) => word !== '🙂')
          const mendsArticle = before.startsWith('a ') && after.startsWith('an ')
          expect(changed.length - Number(mendsArticle)).toBeLessThanOrEqual(Math.max(1, 0.3 * words.length))
        }
        own({ before, after, changed, strict })
      }
    },
  )
  await fc.assert(property, { seed: 1, numRuns })
  return examples
}

/** A typo may put a space into a word, and then the words after it no longer line up. */
function wordsGone(before: string, after: string) {
  if (before.split(' ').length === after.split(' ').length) return changedWords(before, after)
  return diffArrays(before.split(' '), after.split(' ')).flatMap(({ removed, value }) => (removed ? value : []))
}
