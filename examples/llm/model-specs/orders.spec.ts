import { describe, expect, test } from 'vitest'
import { fromOpenAI, perturb, template } from 'vitest-model-specs'

const shown = [
  ['Send 4 lamps to Oslo.', { quantity: 4, item: 'lamps', city: 'Oslo' }],
  ['Our shop in Lima needs 15 pens.', { quantity: 15, item: 'pens', city: 'Lima' }],
] as const

const extractor = fromOpenAI({
  baseURL: process.env.OPENAI_BASE_URL ?? 'http://127.0.0.1:8080/v1',
  model: process.env.MODEL ?? 'SmolLM2-135M-Instruct',
  prompt: (order: string) => [
    { role: 'system', content: 'Extract the order as JSON with the keys quantity, item and city.' },
    ...shown.flatMap(([text, json]) => [
      { role: 'user', content: text },
      { role: 'assistant', content: JSON.stringify(json) },
    ]),
    { role: 'user', content: order },
  ],
  parse: JSON.parse,
  body: { max_tokens: 40 },
})

// The slots of each case are also its right answer.
const plain = template('Ship {quantity} {item} to {city}.', {
  quantity: [2, 30],
  item: ['chairs', 'mugs'],
  city: ['Porto', 'Nairobi', 'Osaka'],
}).map((order) => ({ ...order, output: order.meta }))

describe('extraction', () => {
  test('reads quantity, item and city', () => expect(extractor).mft(plain, { maxFailureRate: 0.25 }))
})

describe('robustness', () => {
  test('thanks change nothing', () =>
    expect(extractor).inv(plain, perturb.append(['Thank you.']), { maxFailureRate: 0.25 }))
})

describe('corrections', () => {
  const corrected = template('Ship 5 {item} to {city}. Sorry, make that {quantity}.', {
    quantity: [8],
    item: ['desks', 'kettles'],
    city: ['Porto', 'Osaka'],
  }).map((order) => ({ ...order, output: order.meta }))

  test('the last quantity counts', () => expect(extractor).mft(corrected, { maxFailureRate: 0.25 }))
})
