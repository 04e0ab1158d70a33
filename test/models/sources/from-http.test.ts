import { describe, expect, test } from 'vitest'
import { fromHttp } from '../../../src/models/from-http.js'
import { lists, mockServer } from './mock-server.js'

const tensor = (name: string, datatype: string, shape: number[], data?: unknown[]) => ({ name, datatype, shape, data })

/** Describes its model with `inputs`, or not at all, and answers every request with `outputs`. */
async function inferenceServer(inputs: object[] | undefined, outputs: object[]) {
  const server = await mockServer(({ method }, response) => {
    if (method === 'POST') return { model_name: 'm', outputs }
    return inputs ? { name: 'm', inputs } : response.writeHead(404).end()
  })
  const posted = () => server.requests.filter(({ method }) => method === 'POST').map(({ body }) => body)
  return { ...server, model: `${server.url}/v2/models/m`, posted }
}

const twoLabels = [tensor('label', 'BYTES', [2], ['a', 'b'])]

describe('the Open Inference Protocol', () => {
  test.each(['', '/', '/infer', '/versions/2', '/versions/2/infer'])('finds both endpoints from …/m%s', async (end) => {
    const server = await inferenceServer([], twoLabels)
    const model = fromHttp(server.model + end)
    await model.predict(['x', 'y'])
    const path = `/v2/models/m${end.includes('versions') ? '/versions/2' : ''}`
    expect(server.requests.map(({ method, url }) => `${method} ${url}`)).toEqual([`GET ${path}`, `POST ${path}/infer`])
    expect(model.name).toBe('m')
  })

  const text = { parameters: { content_type: 'str' } }
  test.each([
    {
      why: 'text in a column, as Triton declares it',
      declared: [tensor('TEXT', 'BYTES', [-1, 1])],
      inputs: ['x', 'y'],
      sent: { inputs: [{ ...tensor('TEXT', 'BYTES', [2, 1], ['x', 'y']), ...text }] },
    },
    {
      why: 'features in row-major order',
      declared: [tensor('f', 'FP32', [-1, 2])],
      inputs: [
        [1, 2],
        [3, 4],
      ],
      sent: { inputs: [tensor('f', 'FP32', [2, 2], [1, 2, 3, 4])] },
    },
    {
      why: 'a pair as two tensors',
      declared: [tensor('a', 'INT64', [-1]), tensor('b', 'BOOL', [-1])],
      inputs: [
        [1, true],
        [2, false],
      ],
      sent: { inputs: [tensor('a', 'INT64', [2], [1, 2]), tensor('b', 'BOOL', [2], [true, false])] },
    },
    {
      why: 'objects as a table, where nothing is declared',
      declared: undefined,
      inputs: [
        { age: 1, city: 'x' },
        { city: 'y', age: 2.5 },
      ],
      sent: {
        parameters: { content_type: 'pd' },
        inputs: [tensor('age', 'FP64', [2], [1, 2.5]), { ...tensor('city', 'BYTES', [2], ['x', 'y']), ...text }],
      },
    },
  ])('sends $why', async ({ declared, inputs, sent }) => {
    const server = await inferenceServer(declared, twoLabels)
    await fromHttp(server.model).predict(inputs)
    expect(server.posted()).toEqual([sent])
  })

  test('asks a model that takes no batches one input at a time', async () => {
    const server = await inferenceServer([tensor('f', 'FP32', [2])], [tensor('logits', 'FP32', [2], [0, Math.log(3)])])
    const predictions = await fromHttp(server.model, { labels: ['a', 'b'] }).predict([
      [1, 2],
      [3, 4],
    ])
    expect(server.posted().map(({ inputs }) => inputs[0].shape)).toEqual([[2], [2]])
    expect(predictions[1]).toEqual({ label: 'b', scores: { a: expect.closeTo(0.25), b: expect.closeTo(0.75) } })
  })

  test("keeps to the largest batch that Triton's refusal names", async () => {
    const server = await mockServer(({ body }, response) => {
      if (!body) return { inputs: [tensor('TEXT', 'BYTES', [-1, 1])] }
      const { data } = body.inputs[0]
      if (data.length <= 2) return { outputs: [tensor('label', 'BYTES', [data.length, 1], data)] }
      return response.writeHead(400).end('{"error":"inference request batch-size must be <= 2 for \'m\'"}')
    })
    const model = fromHttp(`${server.url}/v2/models/m`, { batchSize: 5, concurrency: 1 })
    expect((await model.predict([...'abcdefgh'])).map(({ label }) => label)).toEqual([...'abcdefgh'])
    expect(server.requests.slice(1).map(({ body }) => body.inputs[0].shape[0])).toEqual([5, 2, 2, 1, 2, 1])
  })

  test.each([
    {
      why: 'class numbers as floats',
      outputs: [tensor('output-0', 'FP32', [2], [0, 2])],
      labels: ['a', 'b', 'c'],
      second: { label: 'c' },
    },
    {
      why: 'nested scores',
      outputs: [
        tensor(
          'p',
          'FP32',
          [2, 2],
          [
            [0.9, 0.1],
            [0.25, 0.75],
          ],
        ),
      ],
      labels: ['no', 'yes'],
      second: { label: 'yes', scores: { no: 0.25, yes: 0.75 } },
    },
    {
      why: 'class numbers',
      outputs: [tensor('predict', 'INT64', [2, 1], [1, 0])],
      labels: ['no', 'yes'],
      second: { label: 'no' },
    },
    {
      why: 'the one column of a binary classifier',
      outputs: [tensor('p', 'FP32', [2, 1], [0.1, 0.75])],
      labels: ['no', 'yes'],
      second: { label: 'yes', scores: { no: 0.25, yes: 0.75 } },
    },
    { why: 'a regression', outputs: [tensor('y', 'FP64', [2], [1, 7.5])], labels: undefined, second: { score: 7.5 } },
    {
      why: "scikit-learn's columns, whatever the order of labels",
      outputs: [
        tensor('predict', 'BYTES', [2, 1], ['no', 'yes']),
        tensor('predict_proba', 'FP64', [2, 2], [1, 0, 0.2, 0.8]),
      ],
      labels: ['yes', 'no'],
      second: { label: 'yes', scores: { no: 0.2, yes: 0.8 } },
    },
  ])('reads $why', async ({ outputs, labels, second }) => {
    const server = await inferenceServer([], outputs)
    expect((await fromHttp(server.model, { labels }).predict(['x', 'y']))[1]).toMatchObject(second)
  })

  test('encode and decode stand in for both guesses', async () => {
    const server = await inferenceServer(
      [tensor('ids', 'INT64', [-1, 2])],
      [tensor('odd', 'INT32', [2, 2], [1, 2, 3, 4])],
    )
    const model = fromHttp(server.model, {
      outputs: ['odd'],
      encode: (input) => ({ ids: BigInt64Array.of(9n, BigInt(input.length)) }),
      decode: ({ odd }) => ({ output: odd }),
    })
    expect((await model.predict(['x', 'yy'])).map(({ output }) => output)).toEqual([
      [1, 2],
      [3, 4],
    ])
    expect(server.posted()).toEqual([
      { inputs: [tensor('ids', 'INT64', [2, 2], [9, 1, 9, 2])], outputs: [{ name: 'odd' }] },
    ])
  })

  test.each([
    { outputs: [tensor('p', 'FP32', [1, 2], [0.5, 0.5])], says: 'no row for each of 2 inputs' },
    { outputs: [tensor('p', 'FP32', [2, 2], [0.5, 0.5, null, 1])], says: 'not a finite number' },
    {
      outputs: [tensor('p', 'FP32', [2, 3], [1, 0, 0, 1, 0, 0])],
      labels: ['a', 'b'],
      says: '3 scores, but labels has 2',
    },
    { outputs: [...twoLabels, tensor('p', 'FP32', [2, 2], [1, 0, 0, 1])], says: 'Give labels, in the order' },
    { outputs: [tensor('u', 'FP32', [2], [1, 2]), tensor('v', 'FP32', [2], [1, 2])], says: 'not clear which output' },
    { outputs: [tensor('h', 'FP32', [2, 2, 2], [1, 2, 3, 4, 5, 6, 7, 8])], says: 'not one score for each label' },
    { outputs: [tensor('margin', 'FP32', [2], [0.25, -2])], labels: ['a', 'b'], says: 'is -2. If it is a logit' },
    { outputs: [], says: 'No label or scores' },
    { outputs: [{ name: 'p' }], says: 'has no output tensors' },
  ])('refuses to guess: $says', async ({ outputs, labels, says }) => {
    const server = await inferenceServer([], outputs)
    await expect(fromHttp(server.model, { labels }).predict(['x', 'y'])).rejects.toThrow(says)
  })
})

describe('a mapping of your own', () => {
  test('is given batches', async () => {
    const server = await mockServer(({ body }) => ({ lengths: body.texts.map((text: string) => text.length) }))
    const protocol = {
      request: (texts: string[]) => ({ texts }),
      response: (body: { lengths: number[] }) => body.lengths,
    }
    const predictions = await fromHttp(server.url, { protocol, batchSize: 2 }).predict(['a', 'bb', 'ccc'])
    expect(predictions).toEqual([{ label: '1' }, { label: '2' }, { label: '3' }])
    expect(server.requests.map(({ headers }) => headers['content-type'])).toEqual(Array(2).fill('application/json'))
  })

  test.each([(body) => body.results, (body) => body.results.map(String)])(
    'that misses shows the body',
    async (response) => {
      const server = await mockServer(() => ({ error: 'Warming up' }))
      await expect(fromHttp(server.url, { protocol: { ...lists, response } }).predict(['a'])).rejects.toThrow(
        'for the body {"error":"Warming up"}',
      )
    },
  )
})

test.each([
  { options: {}, says: 'protocol must be "open-inference", or { request' },
  { options: { protocol: 'open-inference' }, says: 'names no model' },
  { options: { protocol: lists, outputs: ['a'] }, says: 'outputs is for the Open Inference Protocol' },
])('bad options are refused at once: $says', ({ options, says }) => {
  expect(() => fromHttp('http://127.0.0.1/predict', options)).toThrow(says)
})
