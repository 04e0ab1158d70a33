import { pipeline } from '@huggingface/transformers'
import { expectTypeOf } from 'expect-type'
import { test } from 'vitest'
import { check, fromCommand, fromHttp, fromOnnx, fromOpenAI, fromPipeline, fromPredictions } from 'vitest-model-specs'

test('labels type the expectation', () => {
  const model = fromOpenAI({ model: 'm', labels: ['calm', 'angry'], prompt: (text) => text.trim() })
  check.mft(model, ['a'], { label: 'calm' })
  // @ts-expect-error: not one of the model's labels
  check.mft(model, ['a'], { label: 'clam' })
  expectTypeOf(fromCommand(['m'], { labels: ['a'] }).labels).toEqualTypeOf<readonly 'a'[] | undefined>()
})

test('inputs other than text need no annotation', () => {
  check.mft(fromOnnx('m.onnx'), [[1, 2]], { label: '1' })
  check.mft(fromPredictions('p.jsonl'), [{ question: 'q', context: 'c' }], { label: 'c' })
  check.mft(fromCommand(['m'], { labels: ['same'] }), [['a', 'b']], { label: 'same' })
})

test('a function in the options decides the input', () => {
  const model = fromOpenAI({ model: 'm', prompt: ({ question }: { question: string }) => question })
  // @ts-expect-error: the prompt takes an object
  model.predict(['a'])
})

test("a mapping may read the server's JSON with a type or without", () => {
  const request = (texts: string[]) => ({ texts })
  fromHttp('http://localhost', { protocol: { request, response: (body) => body.labels } })
  fromHttp('http://localhost', { protocol: { request, response: (body: { labels: string[] }) => body.labels } })
})

test('a pipeline may be awaited or not', async () => {
  fromPipeline(pipeline('text-classification'))
  fromPipeline(await pipeline('question-answering'))
})
