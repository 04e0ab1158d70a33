import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { expect, test } from 'vitest'
import { integrate } from '../../../src/explain/attribution/integrated-gradients.js'
import { fromPretrained } from '../../../src/index.js'
import { runnerFor } from '../../../src/models/model.js'
import { readRelations, writeRelations } from '../../../src/relations/index.js'
import { sharedData } from '../../real/shared-data.js'
import { row, textRow } from '../../relations/rows.js'
import { example } from '../sources/engines.js'

function project() {
  const made = example('relations')
  const python = (args: string[], input?: unknown) =>
    execFileSync(process.env.PYTHON ?? 'python3', args, {
      cwd: made.folder,
      env: { ...process.env, PYTHONPATH: made.folder },
      input: JSON.stringify(input),
      encoding: 'utf8',
    })
  async function step(words: string, ...more: string[]) {
    const { code, output } = await made.cli(['relations', ...words.split(' '), ...more])
    expect(code, output).toBe(0)
    return output
  }
  return {
    ...made,
    step,
    path: (name: string) => join(made.folder, name),
    train: (words: string, ...more: string[]) => python(['train.py', ...words.split(' '), ...more]),
    ask: (script: string, input: unknown, ...args: string[]) =>
      JSON.parse(python([fileURLToPath(new URL(script, import.meta.url)), ...args], input)),
    lineOf: (id: string) => made.json('.model-specs/relations/scores.json').comparisons.find((line) => line.id === id),
  }
}

const gradientsOf = async (folder: string) => (await runnerFor(fromPretrained(folder))).gradients!()
const distance = (ours: number[], theirs: number[]) =>
  Math.hypot(...ours.map((value, index) => value - theirs[index])) / Math.hypot(...theirs)

test("examples/relations: the README's steps, with attributions that agree with Captum", async () => {
  const { train, step, vitest, ask, path, lineOf } = project()
  train('data/train.jsonl --validation data/train.jsonl --epochs 6 --batch-size 4')
  console.log(await step('diagnose data/test.jsonl --model checkpoint --train-on data/train.jsonl'))
  const before = lineOf('counterfactual').diagnosed.accuracy
  const specs = await vitest()
  expect(specs.code, specs.output).toBe(0)

  const rows = (await readRelations(path('data/test.jsonl'))).slice(0, 3)
  const gradients = await gradientsOf(path('checkpoint'))
  for (const [index, theirs] of ask('with_captum.py', rows, 'checkpoint').entries()) {
    const { pieces } = await integrate(gradients, gradients.encode(rows[index]), rows[index].relation, {
      tolerance: 0.005,
    })
    expect(pieces.map(({ text }) => text)).toEqual(theirs.pieces)
    expect(
      distance(
        pieces.map(({ score }) => score),
        theirs.scores,
      ),
    ).toBeLessThan(0.05)
    expect(
      distance(
        pieces.map(({ magnitude }) => magnitude),
        theirs.magnitudes,
      ),
    ).toBeLessThan(0.05)
  }

  await step('attribute data/train.jsonl --model checkpoint --output weights.jsonl')
  await step(
    'counterfactual data/train.jsonl --attributions weights.jsonl --threshold 0 --originals --output more.jsonl',
  )
  train('more.jsonl --validation more.jsonl --model checkpoint --output checkpoint-2 --epochs 3 --batch-size 4')
  console.log(await step('diagnose data/test.jsonl --model checkpoint-2 --train-on data/train.jsonl'))
  expect(lineOf('counterfactual').diagnosed.accuracy).toBeGreaterThan(before)
})

test.each([
  ['semeval', 'hotFlip'],
  ['fewrel16', 'pwws'],
])('an encoder is trained on a sample of %s, and diagnosed with %s', async (name, attack) => {
  const { train, step, json } = project()
  const file = (base: string) => sharedData(`relations/${name}/${base}`)
  await step('convert --sample 320 --output train.jsonl', file('train.jsonl'))
  train('train.jsonl --epochs 1 --batch-size 8 --rel2id', file('rel2id.json'))
  console.log(
    await step(`diagnose --model checkpoint --sample 40 --costly-sample 20 --attack ${attack}`, file('test.jsonl')),
  )
  const { scores, comparisons } = json('.model-specs/relations/scores.json')
  expect(scores.accuracy).toBeGreaterThan(0.1)
  expect(comparisons.length).toBeGreaterThanOrEqual(8)
})

test('the trainer resumes exactly, obeys weights, and encodes rows as fromPretrained does', async () => {
  const { ask, path } = project()
  const same = row('<tea> in {pot}')
  const weighted = Array.from({ length: 80 }, (_, index) => ({
    ...same,
    ...(index % 4 ? { relation: 'often', weight: 0.01 } : { relation: 'heavy' }),
  }))
  await writeRelations(path('weighted.jsonl'), weighted)
  const long = 'one two three four five six seven eight nine'
  const rows = [
    textRow('😀 In the {cupboard}, a <kettle>.'),
    row('<the {Oslo} tower>'),
    row('a {} b <>'),
    row(`${long} {x} ${long} <y> ${long}`),
    row(`a <${long}> b {${long}}`),
  ]
  const theirs = ask('trainer_runs.py', rows)

  const gradients = await gradientsOf(path('unbroken'))
  expect(rows.map((one) => gradients.encode(one).ids)).toEqual(theirs)
  const [unbroken, resumed] = ['unbroken', 'resumed'].map((folder) => readFileSync(path(`${folder}/model.safetensors`)))
  expect(resumed.equals(unbroken)).toBe(true)
  expect(await fromPretrained(path('weighted')).predict([same])).toMatchObject([{ label: 'heavy' }])
})
