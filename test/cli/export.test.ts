import { expect, test } from 'vitest'
import { config, spec, userProject } from '../user-project.js'

const withModel = (body: string) =>
  spec(`import { fromPredictions } from 'vitest-model-specs'
  const model = fromPredictions('predictions.jsonl', { labels: ['long', 'short'] })
  ${body}`)

const files = {
  'model-specs/a.spec.ts': withModel(`
    test('two checks in one test', async () => {
      await expect(model).mft(['tiny', 'née'], { label: 'short', snapshot: true })
      await expect(model).inv(['a longer text'], (text) => text + '!', { name: 'second' })
    })
    test('one that could stop early', () =>
      expect(mapLabels(model, { long: 'no', short: 'yes' })).mft(Array.from({ length: 300 }, (_, n) => 'n' + n), {
        label: 'yes', maxFailureRate: 0.5, earlyStop: true,
      }))`),
  'model-specs/b.spec.ts': withModel(
    `test('pairs', () => expect(model).mft([['x', 'y'], 'tiny'], { label: 'short' }))`,
  ),
}

const inputsIn = (text: string) =>
  text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line).input)
const predicted = (inputs) =>
  inputs.map((input) => JSON.stringify({ input, label: input.length > 5 ? 'long' : 'short' })).join('\n')

test('what is exported, once predicted, is all that the specs need', async () => {
  const reporters = "reporters: [['json', { outputFile: 'own.json' }]]"
  const project = userProject({ ...files, 'vitest.config.ts': config('', reporters) })
  expect(await project.cli(['export', '--inputs'])).toMatchObject({
    code: 0,
    output: 'Wrote 305 inputs to inputs.jsonl.\n',
  })
  expect(project.has('own.json')).toBe(false)
  expect(project.read('inputs.jsonl')).toMatch(/^[ -~\n]+$/)
  expect(project.has('model-specs/__snapshots__') || project.has('.model-specs/run.json')).toBe(false)
  const inputs = inputsIn(project.read('inputs.jsonl'))
  expect(inputs).toEqual(expect.arrayContaining(['née', 'a longer text!', 'n299', ['x', 'y']]))

  project.write({ 'predictions.jsonl': predicted(inputs.filter((input) => input !== 'a longer text!')) })
  await project.cli(['export', '--inputs', '--missing'])
  expect(inputsIn(project.read('inputs.jsonl'))).toEqual(['a longer text!'])

  project.write({ 'predictions.jsonl': predicted(inputs.toReversed()) })
  expect((await project.vitest()).code).toBe(0)
  expect(project.json('own.json').numPassedTests).toBe(3)
})

test('an attack and a broken file are named, and the rest is written', async () => {
  const project = userProject({
    ...files,
    'model-specs/c.spec.ts': withModel(
      `test('attacked', () => expect(model).adversarial(['solid'], { attack: attack.deepWordBug() }))`,
    ),
    'model-specs/d.spec.ts': `throw new Error('No data')`,
  })
  const { code, output } = await project.cli(['export', 'b.spec', 'c.spec', 'd.spec', '--inputs'])
  expect(code).toBe(2)
  expect(output).toMatch(/model-specs\/c.spec.ts > attacked/)
  expect(output).toContain('model-specs/d.spec.ts: No data')
  expect(inputsIn(project.read('inputs.jsonl'))).toEqual(['solid', 'tiny', ['x', 'y']])
})

test('data that has more than inputs is not taken for an earlier export', async () => {
  const mine = predicted(['tiny'])
  const project = userProject({ ...files, 'inputs.jsonl': mine })
  expect(await project.cli(['export', '--inputs'])).toMatchObject({
    code: 2,
    output: expect.stringContaining('--force'),
  })
  expect(project.read('inputs.jsonl')).toBe(mine)
})

test.each([
  { args: [], says: 'Say what to export' },
  { args: ['--inputs', '--output', 'model-specs/b.spec.ts'], says: 'must end in .jsonl' },
  { args: ['b.spec', '--inputs', '--output', 'predictions.jsonl'], says: 'is where the specs read predictions from' },
  { args: ['b.spec', '--inputs', '--model', 'other'], says: 'The specs have predictions.jsonl' },
  { args: ['b.spec', '--inputs', '--', '-t', 'no such test'], says: 'No spec asked a fromPredictions() model' },
])('export $args writes nothing: $says', async ({ args, says }) => {
  const project = userProject(files)
  expect(await project.cli(['export', ...args])).toMatchObject({ code: 2, output: expect.stringContaining(says) })
  expect(project.has('inputs.jsonl') || project.has('predictions.jsonl')).toBe(false)
})
