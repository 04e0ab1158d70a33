import { describe, expect, test } from 'vitest'
import { fromPretrained, lexicon, mapLabels, perturb, template } from 'vitest-model-specs'

const distilbert = fromPretrained('distilbert/distilbert-base-uncased-finetuned-sst-2-english', { name: 'DistilBERT' })

// Five stars become the suite's labels, and their scores add up.
const stars = mapLabels(
  fromPretrained(process.env.STARS_MODEL ?? 'nlptown/bert-base-multilingual-uncased-sentiment', { name: 'stars' }),
  { '1 star': 'NEGATIVE', '2 stars': 'NEGATIVE', '3 stars': 'NEUTRAL', '4 stars': 'POSITIVE', '5 stars': 'POSITIVE' },
)

const words = {
  thing: ['film', 'book', 'meal', 'hotel', 'camera'],
  good: lexicon.positiveAdjectives,
  bad: lexicon.negativeAdjectives,
}
const praise = template('The {thing} was {good}.', words)

// The comparison is the gate here, so no single check fails the run.
const usual = { sample: 60, reportOnly: true }

describe.each([distilbert, stars])('$name', (model) => {
  test('praise is positive', () => expect(model).mft(praise, { ...usual, label: 'POSITIVE' }))

  test('a complaint is negative', () =>
    expect(model).mft(template('The {thing} was {bad}.', words), { ...usual, label: 'NEGATIVE' }))

  test('negated praise is not positive', () =>
    expect(model).mft(template('The {thing} was not {good}.', words), { ...usual, notLabel: 'POSITIVE' }))

  test('a negated complaint is not negative', () =>
    expect(model).mft(template('The {thing} was not {bad}.', words), { ...usual, notLabel: 'NEGATIVE' }))

  test('a typo does not matter', () => expect(model).inv(praise, perturb.typos(), { ...usual, variants: 1 }))
})
