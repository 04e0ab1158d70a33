import { join } from 'node:path'
import { expect, test } from 'vitest'
import { loadModel } from '../../src/models/load-model.js'
import { tempFolder } from '../temp-folder.js'

const load = (name: string, source: string, suffix = '') =>
  loadModel(join(tempFolder({ [name]: source }), name) + suffix)

test.each([
  { why: 'the default export', file: 'm.mjs', source: 'export default () => "a"; export const model = () => "b"' },
  { why: 'the one named model', file: 'm.mjs', source: 'export const model = () => "a", other = () => "b"' },
  { why: 'the only model', file: 'm.mjs', source: 'export const tone = { predict: async () => ["a"] }, size = 3' },
  { why: 'a chosen export', file: 'm.mjs', source: 'export default () => "b"; export const x = () => "a"', as: '#x' },
  { why: 'TypeScript', file: 'm.ts', source: 'export default (text: string): string => text[0]!' },
  { why: 'a named export of TypeScript', file: 'm.ts', source: 'export const tone = (): string => "a"' },
])('a module gives $why', async ({ file, source, as }) => {
  expect(await (await load(file, source, as)).predict(['abc'])).toEqual([{ label: 'a' }])
})

test.each([
  { source: 'export const a = () => 1, b = () => 2', message: /no single model\. Add #name .* a, b/ },
  { source: 'export default 3', message: /no model as "default"\. Write "export default/ },
  { source: 'throw new Error("no key")', message: /Could not load .*m\.mjs: no key/ },
])('refuses $source', async ({ source, message }) => {
  await expect(load('m.mjs', source)).rejects.toThrow(message)
})

test('anything else is a checkpoint', async () => {
  expect((await loadModel('owner/name')).name).toBe('owner/name')
})
