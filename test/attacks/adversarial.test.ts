import { describe, expect, test } from 'vitest'
import * as attack from '../../src/attacks/index.js'
import { check } from '../../src/checks/check.js'
import { withContext } from '../../src/core/context.js'
import { attackSentence } from '../../src/report/attack-sentence.js'
import { changedWords, recorded, tone, toneLabel } from './models.js'

const typos = attack.deepWordBug()
const shout = attack.compose({ transform: (word) => `${word}x` })
const SUPERB = 'the whole evening was superb from start to finish'

describe('verdicts', () => {
  const cases = [
    { input: SUPERB, label: 'yes', meta: { row: 1 } },
    { input: 'plain words about nothing much', label: 'no' },
    { input: 'an awful evening', label: 'yes' },
    { input: 'it is so', label: 'no' },
  ]

  test('fooled, survived, already wrong and untouchable cases stay apart', async () => {
    const result = await check.adversarial(tone, cases, { attack: typos, maxQueries: 10 })
    expect(result).toMatchObject({ kind: 'adversarial', total: 2, failed: 1, skipped: 2, passed: false })
    expect(result.skipReasons).toEqual({
      'already wrong without an attack': 1,
      'no word that the attack may change': 1,
    })
    const [failure] = result.failures
    expect(failure).toMatchObject({
      input: SUPERB,
      expected: 'yes',
      variantPrediction: { label: 'no' },
      meta: { row: 1 },
    })
    expect(changedWords(SUPERB, failure.variant!)).toEqual(['superb'])
    expect(result.attack).toMatchObject({
      name: 'deepWordBug',
      successRate: 0.5,
      originalAccuracy: 0.75,
      accuracyUnderAttack: 0.5,
      wordsChanged: 1 / 9,
      outOfQueries: 1,
      exhausted: 0,
    })
    expect(result.attack!.meanQueries * 2 + 2).toBe(result.queries)
  })

  test('a search that has tried everything is told from one that ran out of queries', async () => {
    const run = (maxQueries: number) => check.adversarial(tone, ['plain words here'], { attack: shout, maxQueries })
    expect((await run(4)).attack).toMatchObject({ exhausted: 1, outOfQueries: 0, meanQueries: 4 })
    expect((await run(2)).attack).toMatchObject({ exhausted: 0, outOfQueries: 1, meanQueries: 2 })
    expect(attackSentence(await run(2))).toBe(
      'compose: accuracy 100% → 100%, 2.0 queries a case. Not fooled: the budget of 2 queries ran out on 1 case. Constraints: negations, numbers, names and links stay; at most 30% of the words, or one.',
    )
    expect(attackSentence({ failed: 0 })).toBe('')
  })

  test("a case without a label takes the model's own answer", async () => {
    const { failures } = await check.adversarial(tone, [SUPERB], { attack: typos })
    expect(failures).toMatchObject([{ prediction: { label: 'yes' }, variantPrediction: { label: 'no' } }])
  })

  test('a move between two right labels is no failure', async () => {
    const result = await check.adversarial(tone, [{ input: SUPERB, label: ['yes', 'no'] }], { attack: shout })
    expect(result.failed).toBe(0)
  })

  test('a case keeps its id whichever variant is found', async () => {
    const [a, b] = await Promise.all([1, 2].map((seed) => check.adversarial(tone, [SUPERB], { attack: typos, seed })))
    expect(a.failures[0].variant).not.toBe(b.failures[0].variant)
    expect(a.failures[0].id).toBe(b.failures[0].id)
  })

  test('a multi-label answer without a label must stay the same set', async () => {
    const tags = (text: string) => {
      const scores = { food: 0.9, price: text.includes('cheap ') ? 0.8 : 0.1 }
      return { scores, labels: scores.price > 0.5 ? ['food', 'price'] : ['food'] }
    }
    const { failures } = await check.adversarial(tags, ['very cheap noodles'], { attack: shout })
    expect(failures[0].variant).toBe('very cheapx noodles')
  })
})

describe('search', () => {
  const THREE = 'a superb cast with charming songs and lovely sets made the long winter evening pass'

  test.each([
    { why: 'scores', model: tone },
    { why: 'labels alone', model: toneLabel },
  ])('finds a flip that takes three words, with $why', async ({ model }) => {
    const { failures } = await check.adversarial(model, [THREE], { attack: typos, maxQueries: 500 })
    expect(changedWords(THREE, failures[0].variant!)).toEqual(['superb', 'charming', 'lovely'])
  })

  test.each(['ranked', 'greedy', 'beam'] as const)('%s finds it too', async (search) => {
    const own = attack.compose({ search, transform: (word) => [`${word}x`] })
    const { failures } = await check.adversarial(tone, [THREE], { attack: own, maxQueries: 500 })
    expect(changedWords(THREE, failures[0].variant!)).toEqual(['superb', 'charming', 'lovely'])
  })

  test('a beam gets past a first step that misleads the greedy search', async () => {
    const model = (text: string) => {
      const has = (word: string) => text.includes(`${word}x`)
      const yes = has('red') ? 0.6 : has('green') && has('blue') ? 0.1 : has('green') ? 0.8 : 0.9
      return { scores: { yes, no: 1 - yes } }
    }
    const run = (search: 'greedy' | 'beam') =>
      check.adversarial(model, ['red green blue'], {
        attack: attack.compose({ search, transform: (word) => `${word}x`, strict: false }),
      })
    expect((await run('greedy')).failed).toBe(0)
    expect((await run('beam')).failures[0].variant).toBe('red greenx bluex')
  })

  test('shrinks unless strict is false', async () => {
    const model = (text: string) => {
      const yes = text.includes('keyx') ? 0.1 : 0.9 - 0.1 * (text.match(/x/g)?.length ?? 0)
      return { scores: { yes, no: 1 - yes } }
    }
    const run = (strict: boolean) =>
      check.adversarial(model, ['longest longer key'], {
        attack: attack.compose({ transform: (word) => `${word}x`, strict, maxWordShare: 1 }),
      })
    expect((await run(true)).failures[0].variant).toBe('longest longer keyx')
    expect((await run(false)).failures[0].variant).toBe('longestx longerx keyx')
  })

  test('a search that is exhausted has tried every single change', async () => {
    const model = (text: string) => {
      const yes = text === 'longest keyx' ? 0.1 : text.includes('longestx') ? 0.6 : 0.9
      return { scores: { yes, no: 1 - yes } }
    }
    const own = attack.compose({ transform: (word) => `${word}x`, maxWordShare: 1 })
    expect((await check.adversarial(model, ['longest key'], { attack: own })).failures[0].variant).toBe('longest keyx')
  })

  test('finds the one word that matters in a text with more words than queries', async () => {
    const text = `${'ordinary sentence material '.repeat(100)}superb`
    const { failures } = await check.adversarial(tone, [text], { attack: typos, maxQueries: 80 })
    expect(changedWords(text, failures[0].variant!)).toEqual(['superb'])
  })

  test('cases share batches, and neither order nor company changes a result', async () => {
    const texts = Array.from({ length: 300 }, (_, index) => `${THREE} ${index}`)
    const { model, batches } = recorded(tone)
    const all = await check.adversarial(model, texts, { attack: typos })
    expect(all.queries / batches.length).toBeGreaterThan(50)
    const few = await check.adversarial(tone, [texts[299], texts[7]], { attack: typos })
    expect(all.failures).toEqual(expect.arrayContaining(few.failures))
    expect(few.failed).toBe(2)
  })

  test('stops when its test is aborted', async () => {
    const controller = new AbortController()
    let calls = 0
    const model = (text: string) => {
      if (++calls === 5) controller.abort(new Error('timed out'))
      return tone(text)
    }
    const run = () => check.adversarial(model, ['plain words about something'], { attack: typos })
    await expect(withContext({ signal: controller.signal }, run)).rejects.toThrow('timed out')
    expect(calls).toBe(5)
  })
})

describe('fields and protected spans', () => {
  test('attacks one half of a pair, or one field of an object', async () => {
    const ofPair = ([, second]: string[]) => tone(second)
    const pairs = await check.adversarial(ofPair, [['superb', 'superb']], { attack: shout, field: 1 })
    expect(pairs.failures[0].variant).toEqual(['superb', 'superbx'])
    const ofObject = ({ body }: { body: string; id: number }) => tone(body)
    const objects = await check.adversarial(ofObject, [{ body: 'superb', id: 3 }], { attack: shout, field: 'body' })
    expect(objects.failures[0].variant).toEqual({ body: 'superbx', id: 3 })
  })

  test.each([
    { why: 'a phrase in another case', protect: 'WAS  Superb', failed: 0 },
    { why: 'part of a word is no phrase', protect: ['super'], failed: 1 },
    { why: 'a pattern that touches the word', protect: /perb/y, failed: 0 },
    { why: 'offsets', protect: [{ start: 22, end: 28 }], failed: 0 },
    { why: 'offsets that end before it', protect: { start: 0, end: 22 }, failed: 1 },
    { why: 'a function', protect: async (text: string) => text.split(' ')[4], failed: 0 },
  ])('protect: $why', async ({ protect, failed }) => {
    expect((await check.adversarial(tone, [SUPERB], { attack: shout, protect })).failed).toBe(failed)
  })
})

describe('errors', () => {
  const own = (options: object) => attack.compose({ transform: (word) => `${word}x`, ...options })
  const fail = () => {
    throw new Error('boom')
  }

  test.each<{ model?: unknown; cases?: unknown[]; options: unknown; says: string }>([
    { options: undefined, says: 'attack must be an attack' },
    { options: { attack: attack.pwws }, says: 'Call it' },
    { options: { attack: typos, maxQueries: 1 }, says: 'at least 2' },
    { options: { attack: typos, maxQuerys: 9 }, says: 'Did you mean "maxQueries"' },
    { options: { attack: typos, field: 0 }, says: 'leave field out' },
    { options: { attack: typos, protect: { start: 0, end: 99 } }, says: 'cannot protect' },
    { options: { attack: typos, protect: () => 7 }, says: 'what protect returns' },
    { cases: [['a', 'b']], options: { attack: typos }, says: 'Set field to the part to attack: 0, 1' },
    { cases: [{ text: 'a' }], options: { attack: typos, field: 'txt' }, says: 'Did you mean "text"' },
    { cases: [{ id: 1 }], options: { attack: typos, field: 'id' }, says: 'a field that holds text' },
    { cases: [{ input: SUPERB, label: 'yse' }], options: { attack: typos }, says: 'has no label "yse"' },
    { cases: ['so it is'], options: { attack: typos }, says: 'no word that the attack may change' },
    { options: { attack: own({ constraints: [() => false] }) }, says: 'no change meets the constraints' },
    { model: () => ({ score: 3 }), options: { attack: typos }, says: 'Put a threshold on it' },
    { model: toneLabel, options: { attack: own({ search: 'beam' }) }, says: 'beam search needs a score' },
    { options: { attack: attack.hotFlip() }, says: 'attack.hotFlip() needs gradients, which model "tone"' },
    { options: { attack: attack.universalTrigger({ trainOn: ['a'] }) }, says: 'needs gradients' },
    { options: { attack: own({ transform: fail }) }, says: 'transform threw on "the": boom' },
    { options: { attack: own({ transform: () => [1] }) }, says: 'transform returned [ 1 ]' },
    { options: { attack: own({ constraints: [fail] }) }, says: 'fail threw on' },
    { options: { attack: own({ constraints: [() => 'yes'] }) }, says: 'Return true or false' },
  ])('$says', async ({ model = tone, cases = [SUPERB], options, says }) => {
    await expect(check.adversarial(model as never, cases as never, options as never)).rejects.toThrow(says)
  })

  test.each([
    { make: () => attack.deepWordBug({ maxWordShare: 20 }), says: 'For 20%, write 0.2' },
    { make: () => attack.pwws({ strikt: false } as never), says: 'Did you mean "strict"' },
    { make: () => attack.compose({} as never), says: 'transform must be a function' },
    { make: () => own({ beamWidth: 3 }), says: "Set search: 'beam'" },
    { make: () => attack.universalTrigger(undefined as never), says: 'trainOn' },
  ])('at once: $says', ({ make, says }) => expect(make).toThrow(says))
})
