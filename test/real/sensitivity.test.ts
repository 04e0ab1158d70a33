import { expect, test } from 'vitest'
import { assertSensitivity, dataset, fromPretrained, sensitivity } from 'vitest-model-specs'
import { withContext } from '../../src/core/context.js'
import { tempFolder } from '../temp-folder.js'
import { sharedData } from './shared-data.js'

const SENTIMENT = 'distilbert/distilbert-base-uncased-finetuned-sst-2-english'

// Short reviews and one substitute for each scheme keep this quick. test/bench/sensitivity.ts runs the defaults.
test('on real reviews, sentiment words outrank function words, and a rerun asks neither model', async () => {
  const all = await dataset(sharedData('star-reviews.csv'), { input: 'text' })
  const reviews = all.filter(({ input }) => input.length < 120)
  const cacheDir = tempFolder()
  async function run() {
    const batches: unknown[] = []
    const options = { words: ['great', 'good', 'the', 'of'], substitutes: 1 }
    const rows = await withContext({ cacheDir, onBatch: (batch) => batches.push(batch) }, () =>
      sensitivity(fromPretrained(SENTIMENT), reviews, options),
    )
    return { rows, asked: batches.length }
  }
  const { rows, asked } = await run()
  expect(rows.map(({ texts }) => texts)).toEqual([30, 30, 30, 30])
  assertSensitivity(rows, { words: ['great', 'good'], outrank: ['the', 'of'] })
  expect(asked).toBeGreaterThan(0)
  expect(await run()).toEqual({ rows, asked: 0 })
})

test('a word beyond the tokens that a checkpoint reads is skipped, and one within them is not', async () => {
  const filler = 'We took the bus to the station and then a train. '.repeat(3)
  const texts = [`${filler}It was awful.`, `It was awful. ${filler}`]
  const model = fromPretrained(SENTIMENT, { maxLength: 24 })
  const [row] = await sensitivity(model, texts, { words: ['awful'], substitutes: ['wonderful'] })
  expect(row).toMatchObject({ found: 2, texts: 1, skipped: 1 })
  expect(row.score).toBeGreaterThan(0.9)
})

test('the masked language model gives other, whole words that fit the sentence', async () => {
  const seen: string[] = []
  const model = (text: string) => ({ score: seen.push(text) })
  const text = 'Dose: 2.5 mg. She drank a cup of tea this morning.\nNo [CLS] here.'
  await sensitivity(model, [text], { words: ['tea'], schemes: ['uniform', 'context'] })
  const substitutes = seen
    .slice(1)
    .map((variant) => /^Dose: 2\.5 .* of (\p{L}+) this morning\.\nNo \[CLS\] here\.$/u.exec(variant)![1])
  expect(new Set(substitutes).size).toBe(10)
  expect(substitutes).not.toContain('tea')
  expect(substitutes.slice(5)).toContain('coffee')
})
