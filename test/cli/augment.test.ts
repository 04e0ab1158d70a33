import { linkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { userProject } from '../user-project.js'

const files = {
  'reviews.csv': 'id,body,stars\n7,"We bought a large, quiet room",5\n8,=cheap,1\n',
  'shout.js': 'export default (text) => text + "!"',
  'several.mjs': `import { perturb } from 'vitest-model-specs'
    export const polite = perturb.append(['Thanks.'])
    export const loud = [(text) => text.toUpperCase(), () => undefined]`,
  'wrong.js': 'export const level = 3',
}
const records = (text: string) =>
  text
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line))

test('a table keeps its columns and its texts, and says where each row is from', async () => {
  const project = userProject(files)
  const args = ['augment', 'reviews.csv', '--with', './shout.js', '--output', 'more/out.csv']
  const { code, output } = await project.cli([...args, '--label', 'stars', '--labels', '5=good,1=bad'])
  expect(code).toBe(0)
  expect(output).toContain('Wrote 4 rows to more/out.csv, with 2 variants of 2 cases in "body": 2 by shout.js.')
  expect(output).toContain('text in 2 rows for a formula')
  expect(project.read('more/out.csv')).toBe(`id,body,stars,original,perturbation
7,"We bought a large, quiet room",good,"We bought a large, quiet room",none
7,"We bought a large, quiet room!",good,"We bought a large, quiet room",shout.js
8,=cheap,bad,=cheap,none
8,=cheap!,bad,=cheap,shout.js
`)
  expect(await project.cli([...args, '--no-originals'])).toMatchObject({ code: 0 })
  expect(project.read('more/out.csv')).toMatch(/^id.*\n7,.*!",5,.*\n8,=cheap!,1,.*\n$/)
})

test('by default, synonyms, swaps and deletions go to standard output', async () => {
  const { stdout } = await userProject(files).cli(['augment', 'reviews.csv'])
  const first = records(stdout).filter(({ id }) => id === '7')
  expect(first.map(({ perturbation }) => perturbation).sort()).toEqual(['deleteChars', 'none', 'swapWords', 'synonyms'])
  expect(new Set(first.map(({ body }) => body)).size).toBe(4)
  expect(new Set(first.map(({ stars }) => stars))).toEqual(new Set(['5']))
})

test("JSON keeps its types and nesting, and a module's exports go by their names", async () => {
  const project = userProject({
    ...files,
    'rows.jsonl': '{"data":{"text":"Fine.","n":1},"label":0,"perturbation":true}',
  })
  const run = async (choice) =>
    records(
      (await project.cli(['augment', 'rows.jsonl', '--input', 'data.text', '--with', choice, '--no-originals'])).stdout,
    )
  expect(await run('several.mjs#polite')).toEqual([
    { data: { text: 'Fine. Thanks.', n: 1 }, label: 0, perturbation: true, original: 'Fine.', perturbation_: 'polite' },
  ])
  expect((await run('several.mjs')).map((row) => row.perturbation_).sort()).toEqual(['loud[0]', 'polite'])
})

test('in a pair, a named perturbation changes one text at a time', async () => {
  const project = userProject({ 'pairs.tsv': 'a\tb\tlabel\nOne\tTwo\tsame\n' })
  const args = ['--input', 'a', '--input', 'b', '--with', 'punctuation,swapPair', '--variants', '9']
  const { stdout } = await project.cli(['augment', 'pairs.tsv', ...args])
  expect(
    records(stdout)
      .map(({ a, b }) => `${a} ${b}`)
      .sort(),
  ).toEqual(['One Two', 'One Two.', 'One. Two', 'Two One'])
})

test('a file without a header gets the usual names', async () => {
  const project = userProject({ ...files, 'bare.txt': 'Fine\t1\nPoor\t0\n' })
  const args = ['--header', 'false', '--delimiter', 'tab', '--input', '0', '--label', '1', '--with', 'shout.js']
  const { stdout } = await project.cli(['augment', 'bare.txt', ...args, '--format', 'tsv'])
  expect(stdout).toMatch(/^input\tlabel\toriginal\tperturbation\nFine\t1\tFine\tnone\nFine!\t1\t/)
})

test('an empty file is called empty', async () => {
  const { output } = await userProject({ 'empty.csv': '' }).cli(['augment', 'empty.csv'])
  expect(output).toMatch(/has no rows of data.*set --header false/)
})

test('no input is overwritten, by any name, and another file only with --force', async () => {
  const project = userProject({ ...files, 'other.csv': 'text\nkeep me\n' })
  linkSync(join(project.folder, 'reviews.csv'), join(project.folder, 'alias.csv'))
  const write = (...args) => project.cli(['augment', 'reviews.csv', '--with', 'shout.js', '--output', ...args])
  expect((await write('alias.csv', '--force')).output).toContain('would overwrite the input')
  expect((await write('other.csv')).output).toContain('add --force')
  expect([project.read('reviews.csv'), project.read('other.csv')]).toEqual([files['reviews.csv'], 'text\nkeep me\n'])
  expect(await write('other.csv', '--force')).toMatchObject({ code: 0 })
})

test.each([
  { args: ['--with', 'synonym'], says: 'Did you mean "synonyms"?' },
  { args: ['--with', 'negate'], says: 'the label that is kept would be wrong' },
  { args: ['--with', 'append'], says: 'append needs arguments' },
  { args: ['--with', 'gone.js'], says: 'There is no module at' },
  { args: ['--with', 'wrong.js'], says: 'exports 3 as level' },
  { args: ['--with', 'punctuation', '--input', 'bdy'], says: '--input names the column "bdy"' },
  { args: ['--with', 'typos', '--input', 'id'], says: '2 of 2 cases got no variant' },
  { args: ['--variants', '0'], says: '--variants must be a whole number of at least 1' },
  { args: ['--labels', 'good,bad'], says: 'Write old=new' },
  { args: ['--delimiter', ''], says: '--delimiter must be' },
  { args: ['--format', 'csv'], says: 'must end in .csv' },
])('augment $args writes nothing: $says', async ({ args, says }) => {
  const project = userProject(files)
  const result = await project.cli(['augment', 'reviews.csv', '--output', 'out.jsonl', ...args])
  expect(result).toMatchObject({ code: 2, output: expect.stringContaining(says) })
  expect(project.has('out.jsonl')).toBe(false)
})
