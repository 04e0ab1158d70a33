import { expect, test } from 'vitest'
import type { Attack } from '../../src/attacks/attack.js'
import * as attack from '../../src/attacks/index.js'
import { nearSynonyms } from '../../src/attacks/transforms/near-synonyms.js'
import { carefully } from '../../src/attacks/transforms/synonyms.js'
import type { Transform } from '../../src/attacks/transforms/transform.js'
import { check } from '../../src/checks/check.js'
import { createRandom } from '../../src/core/random.js'
import { changedWords, recorded } from './models.js'

/** All that an attack asks a model that it cannot fool. */
async function variantsOf(recipe: Attack, text: string) {
  const { model, batches } = recorded(() => 'same')
  await check.adversarial(model, [text], { attack: recipe, maxQueries: 300 })
  return batches.flat()
}

async function candidatesOf(transform: Transform, marked: string) {
  const [before, word, after] = marked.split(/[[\]]/)
  const context = {
    text: before + word + after,
    start: before.length,
    end: before.length + word.length,
    random: createRandom(0),
  }
  return [...((await transform(word, context)) ?? [])]
}

test.each([
  { why: 'a name within a sentence', text: 'we met Bill Bush there', free: 'we met there' },
  { why: 'a first name that opens one', text: 'Mark cooked. Dinner waited', free: 'cooked. Dinner waited' },
  { why: 'an unknown word that opens one', text: 'Okonkwo cooked', free: 'cooked' },
  { why: 'shouting is no name', text: 'an AWFUL meal', free: 'an AWFUL meal' },
  { why: 'a headline is no name', text: 'Great Value For Money', free: 'Great Value For Money' },
  { why: 'negations', text: "never good, can't stay, hardly non-stop", free: 'good, stay,' },
  { why: 'numbers', text: 'twenty-one rooms 3rd floor hundreds', free: 'rooms floor' },
  { why: 'links and handles', text: 'see https://example.com/good @helpdesk', free: 'see' },
])('strict attacks spare facts: $why', async ({ text, free }) => {
  const variants = await variantsOf(attack.compose({ transform: (word) => `${word}x` }), text)
  const changed = new Set(variants.flatMap((variant) => changedWords(text, variant)))
  expect(changed).toEqual(new Set(free.split(' ')))
})

test('a strict typo spells no other word', async () => {
  expect(await variantsOf(attack.pruthi({ strict: false }), 'form')).toContain('from')
  const strict = await variantsOf(attack.pruthi(), 'form')
  expect(strict).toContain('frm')
  expect(strict).not.toContain('from')
  expect(strict).not.toContain('forum')
})

test('textBugger has all its five kinds of change', async () => {
  const variants = await variantsOf(attack.textBugger(), 'quickly')
  expect(variants).toEqual(expect.arrayContaining(['qu ickly', 'quikly', 'quikcly', 'quick1y', 'rapidly']))
})

test("pwws inflects its synonyms unless it follows the paper's rules", async () => {
  expect(await variantsOf(attack.pwws(), 'They bought these')).toEqual(['They bought these', 'They purchased these'])
  expect(await variantsOf(attack.pwws({ strict: false }), 'They bought these')).toEqual(
    expect.arrayContaining(['They purchase these', 'They bribe these']),
  )
})

test('word swaps skip other languages, and say so', async () => {
  const cases = ['They bought these', "c'est un film très important"]
  const { skipReasons } = await check.adversarial(() => 'same', cases, { attack: attack.pwws() })
  expect(skipReasons).toEqual({ 'not English, and attack.pwws() is English-only': 1 })
})

test.each([
  { why: 'an antonym', text: 'it was [good]', offered: ['bad', 'fine', 'awful'], kept: ['fine'] },
  { why: 'an inflected antonym', text: 'they [loved] it', offered: ['hated', 'adored'], kept: ['adored'] },
  { why: 'the wrong article', text: 'a [large] room', offered: ['enormous', 'big'], kept: ['big'] },
  { why: 'a word that is there already', text: '[quick] and fast', offered: ['fast', 'swift'], kept: ['swift'] },
  { why: 'a negation or a number', text: 'it [often] works', offered: ['never', 'twice', 'mostly'], kept: ['mostly'] },
  { why: 'a set phrase', text: 'some [fast] food', offered: ['quick'], kept: [] },
])('careful swaps refuse $why', async ({ text, offered, kept }) => {
  expect(
    await candidatesOf(
      carefully(() => offered),
      text,
    ),
  ).toEqual(kept)
})

test.each([
  { text: 'She [hated] it', has: 'loathed' },
  { text: '[Stories] like this', has: 'Tales' },
  { text: 'a deeply [moving] song', has: 'poignant' },
  { text: 'we are [moving] house', has: 'unlisted' },
])('listed synonyms take the form of the word: $text', async ({ text, has }) => {
  expect(
    await candidatesOf(
      nearSynonyms(() => 'unlisted'),
      text,
    ),
  ).toContain(has)
})
