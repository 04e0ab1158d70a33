import { distance } from 'fastest-levenshtein'
import { expect, test } from 'vitest'
import * as attack from '../../src/attacks/index.js'
import { FREE, keepsConstraints, STOP, type Variant } from './keeps-constraints.js'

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

test.each(Object.entries(recipes))('%s keeps to its constraints and to maxQueries', async (name, recipe) => {
  function keepsItsOwn({ before, after, changed, strict }: Variant) {
    if (name in attack) expect(changed.filter((word) => STOP.includes(word))).toEqual([])
    else expect(noDoubleZ(before, after)).toBe(true)
    if (name === 'pruthi') expect(changed).toHaveLength(1)
    if (name !== 'pruthi' && name !== 'deepWordBug') return
    expect(distance(before, after)).toBeLessThanOrEqual(30)
    for (const [at, word] of before.split(' ').entries()) {
      const typo = after.split(' ')[at]
      // A swap is two edits.
      if (FREE.includes(word)) expect(distance(word, typo)).toBeLessThanOrEqual(2)
      if (strict) expect([typo[0], typo.at(-1)]).toEqual([word[0], word.at(-1)])
    }
  }
  const needsScores = name === 'greedy' || name === 'beam'
  expect(await keepsConstraints(recipe, keepsItsOwn, { needsScores })).toBeGreaterThan(10)
})
