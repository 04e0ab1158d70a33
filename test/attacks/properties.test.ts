import fc from 'fast-check'
import { distance } from 'fastest-levenshtein'
import { expect, test } from 'vitest'
import * as attack from '../../src/attacks/index.js'
import { check } from '../../src/checks/check.js'
import { hash32 } from '../../src/core/hash.js'
import { changedWords, recorded } from './models.js'

const FREE = 'charming dull story quickly large bought houses well-made café хороший'.split(' ')
const STOP = ['the', 'was', 'very']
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

const noDoubleZ = (_: string, text: string) => (text.match(/z/g) ?? []).length < 2
const own = (search: 'ranked' | 'greedy' | 'beam') => (options: { strict: boolean }) =>
  attack.compose({ ...options, search, transform: (word) => [`${word}z`, `${word}q`], constraints: [noDoubleZ] })
const recipes = {
  deepWordBug: attack.deepWordBug,
  pruthi: attack.pruthi,
  pwws: attack.pwws,
  ranked: own('ranked'),
  greedy: own('greedy'),
  beam: own('beam'),
}

test.each(Object.entries(recipes))(
  '%s keeps to its constraints and to maxQueries',
  async (name, recipe) => {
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
        const answer = scores || name === 'greedy' || name === 'beam' ? erratic : labelOf
        const { model, batches } = recorded(({ text }: { text: string; id: number }) => answer(text))
        const cases = [...list, 'a charming story'].map((text, id) => ({ text, id }))
        const options = { attack: recipe({ strict }), field: 'text', protect: KEPT, maxQueries, seed }
        const { failures } = await check.adversarial(model, cases, options)

        for (const { id } of cases)
          expect(batches.flat().filter((input) => input.id === id).length).toBeLessThanOrEqual(maxQueries)
        for (const { input, variant } of failures) {
          examples++
          const [before, after] = [input.text, variant!.text]
          const changed = changedWords(before, after)
          expect(labelOf(after)).not.toBe(labelOf(before))
          expect(changed).not.toContain(KEPT)
          if (strict) {
            expect(changed.filter((word) => FACTS.includes(word))).toEqual([])
            const words = before.split(/[ /]+/).filter((word) => word !== '🙂')
            expect(changed.length).toBeLessThanOrEqual(Math.max(1, 0.3 * words.length))
          }
          if (name in attack) expect(changed.filter((word) => STOP.includes(word))).toEqual([])
          else expect(noDoubleZ(before, after)).toBe(true)
          if (name === 'pruthi') expect(changed).toHaveLength(1)
          if (name !== 'pruthi' && name !== 'deepWordBug') continue
          expect(distance(before, after)).toBeLessThanOrEqual(30)
          for (const [at, word] of before.split(' ').entries()) {
            const typo = after.split(' ')[at]
            // A swap is two edits.
            if (FREE.includes(word)) expect(distance(word, typo)).toBeLessThanOrEqual(2)
            if (strict) expect([typo[0], typo.at(-1)]).toEqual([word[0], word.at(-1)])
          }
        }
      },
    )
    await fc.assert(property, { seed: 1, numRuns: 30 })
    expect(examples).toBeGreaterThan(10)
  },
  60_000,
)
