import { describe, expect, test } from 'vitest'
import { dataset } from 'vitest-model-specs'
import { model } from './model.js'
import { affirmed, negated } from './sentences.js'

// Nothing in this file is exported. It shares no template and no slot's word with practice.js.

const words = {
  praise: {
    adjective: ['wonderful', 'superb', 'delightful', 'brilliant', 'pleasant', 'impressive', 'charming', 'lovely'],
    verb: ['adore', 'admire', 'cherish'],
    noun: ['triumph', 'gem', 'treat'],
  },
  blame: {
    adjective: ['dreadful', 'horrible', 'tedious', 'lousy', 'unpleasant', 'dull', 'disappointing', 'clumsy'],
    verb: ['despise', 'loathe', 'detest'],
    noun: ['fiasco', 'nightmare', 'letdown'],
  },
  thing: ['concert', 'hotel', 'album', 'lecture', 'cafe', 'tour'],
}

const denials = [
  'Our {thing} has not been {adjective}.',
  'Honestly, not {a:adjective} {thing}.',
  'Their {thing} was by no means {a:noun}.',
  'None of us {verb} that {thing}.',
  "I wouldn't call the {thing} {adjective}.",
  'I do not believe this was {a:adjective} {thing}.',
  'Nobody could describe the {thing} as {adjective}.',
  "I can't, having been there twice, claim to {verb} the {thing}.",
  "We expected {a:adjective} {thing}, which it wasn't.",
  'My sister finds the {thing} {adjective}; I do not.',
  'Would I call the {thing} {a:noun}? Certainly not.',
  'The {thing} was supposed to be {adjective}, yet it never was.',
]

const lookalikes = [
  'We expected {a:adjective} {thing}, which it was.',
  'Would I call the {thing} {a:noun}? Certainly.',
  "I hadn't been before, and the {thing} was {adjective}.",
  'No wonder we all {verb} that {thing}.',
]

describe('unseen negation', () => {
  test('in new phrasings and words', () => expect(model).mft(negated(denials, words), { maxFailureRate: 0.2 }))
  test('that only looks like one', () =>
    expect(model).mft(affirmed(lookalikes, words), { sample: 200, maxFailureRate: 0.2 }))
})

describe('accuracy', () => {
  test('on real reviews', async () => {
    const reviews = await dataset(process.env.DEV_DATA ?? 'dev.tsv', { labels: { 0: 'NEGATIVE', 1: 'POSITIVE' } })
    await expect(model).mft(reviews, { maxFailureRate: 0.105 })
  })
})
