import { expect, test } from 'vitest'
import { spec, userProject } from '../user-project.js'

const files = {
  'model-specs/tone.spec.ts': spec(`
    const tone = (text) => ({ scores: text.endsWith('!') ? { good: 0.1, bad: 0.9 } : { good: 0.9, bad: 0.1 } })
    const rooms = template('Room {n}', { n: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10] })
    test('formulas', () => expect(tone).mft(['=1+1 "née"\\r\\n'], { label: 'bad' }))
    test('shouting', () => expect(tone).inv(rooms.label('good'), (text) => text + ', truly!'))
    test('unlabelled', () => expect(tone).inv(['Hall'], (text) => text + '!'))`),
  'data.csv': `review;liked\n${[1, 2, 3, 4, 5, 6, 7, 8, 9, 10].map((n) => `room ${n} .;1\nCellar ${n};0\n`).join('')}`,
}
const mix = ['--mix', 'data.csv', '--input', 'review', '--label', 'liked', '--labels', '0=bad,1=good']

test('the failures of a run become training data', async () => {
  const project = userProject(files)
  expect((await project.cli(['export', '--failures'])).output).toContain('Run the specs first')
  await project.vitest()
  const rowsIn = (path) =>
    project
      .read(path)
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line))

  const plain = await project.cli(['export', '--failures'])
  expect(plain.code).toBe(0)
  expect(plain.output).toMatch(
    /^Wrote 11 rows to failures.jsonl: 10 inv, 1 mft. Labels: 1 bad, 10 good.\nLeft out 1 with no label in the spec.*\n$/,
  )
  expect(rowsIn('failures.jsonl')).toContainEqual({
    input: 'Room 3, truly!',
    label: 'good',
    source: 'inv',
    from: 'shouting',
    original: 'Room 3',
  })

  const table = await project.cli(['export', 'formulas', '--failures', '--format', 'csv'])
  expect(table.output).toContain('text in 1 row for a formula')
  const cell = '"=1+1 ""née""\r\n"'
  expect(project.read('failures.csv')).toBe(`input,label,source,from,original\n${cell},bad,mft,formulas,${cell}\n`)

  await project.cli(['export', 'shouting', '--failures', ...mix, '--hold-out', '0.3'])
  const [training, heldOut] = [rowsIn('failures.jsonl'), rowsIn('failures.held-out.jsonl')]
  expect([training.length, heldOut.length]).toEqual([21, 9])
  const roomsIn = (rows) => new Set(rows.flatMap(({ input }) => /room (\d+)/i.exec(input)?.[1] ?? []))
  expect([roomsIn(training).size, roomsIn(heldOut).size]).toEqual([7, 3])

  const guessing = await project.cli(['export', '--failures', 'unlabelled', '--guesses'])
  expect(rowsIn('failures.jsonl')).toMatchObject([{ input: 'Hall!', label: 'good', guessed: true }])
  expect(guessing.output).toContain('failures.held-out.jsonl is older')
})

test.each([
  { args: ['--failures', '--output', 'data.csv', '--mix', './data.csv', '--force'], says: 'would overwrite the input' },
  { args: ['--failures', '--output', 'data.csv'], says: 'is no earlier output of this command' },
  { args: ['--failures', '--output', 'model-specs/tone.spec.ts'], says: 'must end in .jsonl, .csv or .tsv' },
  { args: ['--failures', '--hold-out', '20'], says: 'For 20%, write 0.2.' },
  { args: ['--failures', '--labels', '0=bad'], says: '--labels belongs to --mix' },
  { args: ['--failures', '--split-by', 'n'], says: '--split-by belongs to --hold-out' },
  { args: ['--failures', 'train.csv'], says: 'put --output before it' },
  { args: ['--failures', '--missing'], says: '--missing belongs to --inputs' },
  { args: ['--inputs', '--model', 'a', '--model', 'b'], says: '--inputs takes one --model' },
  { args: ['--failures', '--inputs'], says: 'Give one of them' },
  { args: ['--inputs', '--hold-out', '0.2'], says: '--hold-out belongs to --failures or --tree' },
])('export $args writes nothing: $says', async ({ args, says }) => {
  const project = userProject(files)
  expect(await project.cli(['export', ...args])).toMatchObject({ code: 2, output: expect.stringContaining(says) })
  expect(project.read('data.csv')).toBe(files['data.csv'])
  expect(project.has('failures.jsonl')).toBe(false)
})
