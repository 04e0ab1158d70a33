import { expect, test } from 'vitest'
import * as attack from '../../src/attacks/index.js'
import { slopesOf } from '../../src/attacks/slopes.js'
import { check } from '../../src/checks/check.js'
import { fromPretrained } from '../../src/models/from-pretrained.js'
import { runnerFor } from '../../src/models/model.js'
import { attackSentence } from '../../src/report/attack-sentence.js'
import { tinyCheckpoint } from '../models/pretrained/tiny-checkpoint.js'
import { tempFolder } from '../temp-folder.js'

const tiny = (files = {}, options = {}) => fromPretrained(tempFolder({ ...tinyCheckpoint(), ...files }), options)
const TEXTS = ['a good film', 'the bad book', 'who wrote it ?', 'not a cafe .']

test('a trigger is the word that lowers the margin most', async () => {
  const model = tiny()
  const words = ['good', 'bad', 'film', 'book', 'cafe']
  const [{ label }] = await model.predict([TEXTS[0]])
  const scores = (await model.predict(words.map((word) => `${word} ${TEXTS[0]}`))).map(({ scores }) => scores![label])
  const best = words[scores.indexOf(Math.min(...scores))]

  const trigger = attack.universalTrigger({ trainOn: [TEXTS[0]].values(), words, length: 1 })
  for (const seed of [1, 2]) {
    const result = await check.adversarial(model, [TEXTS[0]], { attack: trigger, seed })
    expect(result.attack!.triggers).toEqual({ [label]: best })
    expect(attackSentence(result)).toContain(`Trigger against ${label}: "${best}".`)
  }
})

test('a trigger needs words that the model has, and cases of the label', async () => {
  const model = tiny()
  const run = (options) =>
    check.adversarial(model, [TEXTS[0]], { attack: attack.universalTrigger({ trainOn: TEXTS, ...options }) })
  await expect(run({ words: ['goodish', 'zebra', 'film'] })).rejects.toThrow(
    'does not read goodish, zebra as one token',
  )
  await expect(run({ words: ['film'] })).rejects.toThrow('has 1 word to make a trigger of 3')
  await expect(run({ strict: false, trainOn: [] })).rejects.toThrow('trainOn has no case with the label')
})

const LONG = 'a good film . a bad book .'

test.each([
  { why: 'the second text of a pair', input: ['a film', 'goodish book'], field: 1, first: 4, starts: [0, 0, 8] },
  { why: 'a text cut at its end', input: LONG, first: 1, starts: [0, 2, 7, 12, 14, 16] },
  { why: 'a text cut at its start', input: LONG, side: 'left', first: 1, starts: [7, 12, 14, 16, 20, 25] },
])('each token gets its own gradient: $why', async ({ input, field, side, first, starts }) => {
  const settings = JSON.stringify({ tokenizer_class: 'BertTokenizer', truncation_side: side })
  const runner = await runnerFor<unknown>(tiny({ 'tokenizer_config.json': settings }, { maxLength: 8 }) as never)
  const gradients = await runner.gradients!()
  const [prediction] = await runner.predict([input])
  const [slopes] = await slopesOf(gradients, field, [{ input, prediction, isRight: (label) => label === 'yes' }])
  const [{ rows }] = await gradients.of([{ ...gradients.encode(input), weights: [-1, 1] }])
  expect(slopes).toMatchObject(starts.map((start, at) => ({ start, gradient: rows[first + at] })))
})

test("hotFlip's gradients count against maxQueries", async () => {
  const cases = [{ input: 'a good film with boring jokes and a wonderful story', label: ['no', 'yes'] }]
  const result = await check.adversarial(tiny(), cases, { attack: attack.hotFlip(), maxQueries: 14 })
  // One for the first word, and one on the way to a second.
  expect([result.attack!.meanQueries, result.queries]).toEqual([14, 12])
})
