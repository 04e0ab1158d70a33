import { readFileSync } from 'node:fs'
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { ModelSpecsError } from '../../src/core/errors.js'
import { readRun, writeRun } from '../../src/gate/run-file.js'
import { readSnapshot, writeSnapshot } from '../../src/gate/snapshot-file.js'
import { tempFolder } from '../temp-folder.js'
import { userProject } from '../user-project.js'

// Written by a release, and never to be edited: what users stored then must open for good.
const fixture = (name) => fileURLToPath(new URL(`../fixtures/formats/${name}`, import.meta.url))
const textOf = (name) => readFileSync(fixture(name), 'utf8')

test('a snapshot of format 1 still holds for the spec that wrote it', async () => {
  const project = userProject({
    'model-specs/a.spec.ts': textOf('spec-1.js'),
    'model-specs/__snapshots__/a.spec.ts.json': textOf('snapshot-1.json'),
  })
  const { code, output } = await project.vitest([], { CI: 'true' })
  expect(code, output).toBe(0)
})

describe.each([
  { name: 'snapshot-1.json', read: readSnapshot, write: writeSnapshot },
  { name: 'run-1.json', read: readRun, write: writeRun },
])('$name', ({ name, read, write }) => {
  const text = textOf(name)
  const readContent = (content) => read(join(tempFolder({ 'stored.json': content }), 'stored.json'))

  test('is written back as it was read', async () => {
    const copy = join(tempFolder(), 'copy.json')
    await write(copy, await read(fixture(name)))
    expect(readFileSync(copy, 'utf8')).toBe(text)
  })

  test.each([
    ['with CRLF', text.replaceAll('\n', '\r\n')],
    ['with a byte order mark', `\ufeff${text}`],
    ['as UTF-16', Buffer.from(`\ufeff${text}`, 'utf16le')],
    ['by a formatter', JSON.stringify(JSON.parse(text), null, '\t')],
  ])('reads the same when saved %s', async (_, content) => {
    expect(await readContent(content)).toEqual(await read(fixture(name)))
  })

  test.each([
    ['cut short', text.slice(0, 200), 'is not valid JSON'],
    ['empty', '', 'is not valid JSON'],
    ['newer', text.replace(/("formatVersion": ?)1/, '$12'), 'Upgrade vitest-model-specs'],
    ['another file', '{ "name": "x" }', 'has no formatVersion'],
    ['damaged', text.replace(/(?<="kind": ?)"mft"/, '"mtf"'), '.kind is "mtf"'],
  ])('%s is an error that names the file', async (_, content, cause) => {
    const error = await readContent(content).catch((thrown) => thrown)
    expect(error.message).toContain('stored.json')
    expect(error.message).toContain(cause)
  })

  test('with any one value replaced, gives a result or a clear error', async () => {
    const path = join(tempFolder(), 'stored.json')
    const property = fc.asyncProperty(fc.nat(150), fc.jsonValue({ maxDepth: 1 }), async (position, value) => {
      let seen = 0
      await writeFile(
        path,
        JSON.stringify(JSON.parse(text), (_, old) => (seen++ === position ? value : old)),
      )
      const outcome = await read(path).catch((thrown) => thrown)
      expect(!(outcome instanceof Error) || outcome instanceof ModelSpecsError).toBe(true)
    })
    await fc.assert(property, { seed: 1, numRuns: 200 })
  })
})
