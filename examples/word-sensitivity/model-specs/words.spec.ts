import { test } from 'vitest'
import { assertSensitivity, dataset, fromPretrained, sensitivity } from 'vitest-model-specs'

const model = fromPretrained('distilbert/distilbert-base-uncased-finetuned-sst-2-english')
const reviews = await dataset('data/test.csv')

test('opinions matter, and the day of arrival does not', async () => {
  const rows = await sensitivity(model, reviews, { words: ['wonderful', 'terrible', 'monday'], substitutes: 2 })
  assertSensitivity(rows, { words: ['wonderful', 'terrible'], outrank: ['monday'], useIntervals: true })
  assertSensitivity(rows, { words: ['monday'], maxScore: 0.05 })
})
