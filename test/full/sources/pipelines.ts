import { readFileSync } from 'node:fs'
import { expect, onTestFinished, test } from 'vitest'
import { fromPipeline } from 'vitest-model-specs'
import { installed } from './engines.js'

/** The same tests for each name of transformers.js, against what PyTorch's pipelines answered. */
export function testPipelines({ env, pipeline }, precision: { full: object; quantized: object }) {
  Object.assign(env, { allowRemoteModels: false, localModelPath: installed('pipelines') })
  const python = JSON.parse(readFileSync(installed('pipelines/expected.json'), 'utf8'))
  const { texts } = python
  const close = (score: number) => expect.closeTo(score, 3)
  const scoresOf = (ranked, key = 'label') => Object.fromEntries(ranked.map((one) => [one[key], close(one.score)]))

  function open(task: string, name: string, options = {}, weights = precision.full) {
    const loading = pipeline(task, name, weights)
    onTestFinished(async () => void (await (await loading).dispose()))
    return fromPipeline(loading, options)
  }

  test('classification gives every score, takes pairs, and says when it cut a text', async () => {
    const model = open('sentiment-analysis', 'sentiment')
    expect(await model.predict([...texts, texts.slice(0, 2)])).toEqual(
      [...python.sentiment, python.pair].map((ranked) => ({ label: ranked[0].label, scores: scoresOf(ranked) })),
    )
    expect(await model.predict(['good '.repeat(600)])).toMatchObject([{ truncated: true }])
  })

  test('a quantized model answers the same alone and among others', async () => {
    const model = open('text-classification', 'sentiment', {}, precision.quantized)
    expect((await model.predict(texts)).slice(2)).toEqual(await model.predict(texts.slice(2)))
  })

  test('a multi-label head', async () => {
    const predictions = await open('text-classification', 'topics', { threshold: 0.4 }).predict(texts)
    expect(predictions).toMatchObject(
      python.topics.map((ranked) => ({
        scores: scoresOf(ranked),
        labels: ranked
          .filter(({ score }) => score >= 0.4)
          .map(({ label }) => label)
          .sort(),
      })),
    )
  })

  test('a regression head', async () => {
    expect(await open('text-classification', 'rating').predict(texts)).toMatchObject(
      python.rating.map(({ score }) => ({ score: close(score) })),
    )
  })

  test('zero-shot classification', async () => {
    const { labels, scores } = python.zeroShot
    expect(
      await open('zero-shot-classification', 'entailment', { labels: ['film', 'food'] }).predict([texts[0]]),
    ).toEqual([{ label: labels[0], scores: { [labels[0]]: close(scores[0]), [labels[1]]: close(scores[1]) } }])
  })

  test('question answering', async () => {
    expect(await open('question-answering', 'reader').predict([python.question])).toMatchObject([
      { label: python.answer.answer },
    ])
  })

  test('token classification', async () => {
    expect(python.tags).not.toEqual([])
    expect(await open('token-classification', 'tagger').predict([texts[0]])).toMatchObject([
      { output: python.tags.map(({ word, entity }) => ({ word, entity })) },
    ])
  })

  test('a masked word', async () => {
    const [prediction] = await open('fill-mask', 'masked').predict(['A [MASK] film.'])
    expect(prediction).toEqual({ label: python.masked[0].token_str, scores: scoresOf(python.masked, 'token_str') })
  })

  test('generation gives the new text alone', async () => {
    const model = open(
      'text-generation',
      'writer',
      { callOptions: { max_new_tokens: 1 } },
      { ...precision.full, model_file_name: 'model' },
    )
    expect(await model.predict(['Once upon a'])).toEqual([{ label: python.written[0].generated_text.trim() }])
  })
}
