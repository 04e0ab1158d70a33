import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { stringify } from 'csv-stringify/sync'
import fc from 'fast-check'
import iconv from 'iconv-lite'
import { expect, test } from 'vitest'
import { dataset } from '../../../src/cases/dataset/dataset.js'
import { ModelSpecsError } from '../../../src/core/errors.js'
import { canonicalJson } from '../../../src/core/json.js'
import { tempFolder } from '../../temp-folder.js'
import { captureWarnings, named } from './load.js'

const RUNS = { seed: 1, numRuns: 200 }
const madeOf = (...pieces) => fc.string({ unit: fc.constantFrom(...pieces), maxLength: 12 })
const text = madeOf('wet', 'é', '雨', '🙂', ' ', ',', ';', '|', '\t', '"', '""', '\n', '\r\n', '\\', '#', '{', '//')
const rows = fc.array(fc.record({ text, label: fc.constantFrom('0', '1', 'fine') }), { minLength: 1, maxLength: 8 })
const encoding = fc.constantFrom('utf-8', 'utf-16le', 'utf-16be')

function reader() {
  const folder = tempFolder()
  return async (name, content, options) => {
    writeFileSync(join(folder, name), content)
    return [...(await dataset(join(folder, name), options))]
  }
}

const asCases = (records) => records.map(({ text, label }) => ({ input: text, label }))

test('a table written in any dialect reads back as it was', async () => {
  const read = reader()
  const dialect = fc.record({
    delimiter: fc.constantFrom(',', ';', '\t', '|'),
    record_delimiter: fc.constantFrom('\n', '\r\n', '\r'),
    quoted: fc.boolean(),
    eof: fc.boolean(),
    columns: fc.constantFrom(['text', 'label'], ['label', 'text']),
  })
  const title = fc.constantFrom('', 'Notes, March\n\n')
  const name = fc.constantFrom('a.csv', 'a.tsv', 'a.txt')
  await fc.assert(
    fc.asyncProperty(rows, dialect, title, name, encoding, async (records, dialect, title, name, encoding) => {
      const csv = title + stringify(records, { ...dialect, header: true, quoted_match: /[\r\n]/ })
      expect(await read(name, iconv.encode(csv, encoding, { addBOM: true }), named)).toEqual(asCases(records))
    }),
    RUNS,
  )
})

test('a tab file written without quoting keeps its rows, whatever quotes they hold', async () => {
  const read = reader()
  const texts = fc.array(madeOf('wet', ' ', '"', ','), { minLength: 1, maxLength: 8 })
  await fc.assert(
    fc.asyncProperty(texts, async (list) => {
      const content = `text\tlabel\n${list.map((one, index) => `${one}\t${index}\n`).join('')}`
      expect((await read('a.tsv', content, named)).map(({ label }) => label)).toEqual(Object.keys(list))
      expect((await read('a.tsv', content, { quotes: 'text' })).map(({ input }) => input)).toEqual(list)
    }),
    RUNS,
  )
})

test('JSON reads back as it was', async () => {
  const read = reader()
  const extra = fc.array(fc.oneof(text, fc.integer(), fc.dictionary(text, fc.boolean())))
  await fc.assert(
    fc.asyncProperty(rows, extra, fc.boolean(), async (records, more, isLines) => {
      const full = records.map((record) => ({ ...record, more }))
      const content = isLines ? full.map((record) => JSON.stringify(record)).join('\n') : JSON.stringify(full, null, 1)
      expect(await read('a.json', content, named)).toEqual(asCases(records).map((one) => ({ ...one, meta: { more } })))
    }),
    RUNS,
  )
})

test('any bytes give cases that are JSON, or a ModelSpecsError', async () => {
  captureWarnings()
  const read = reader()
  const parquet = readFileSync(new URL('../../fixtures/dataset/questions.gzip.parquet', import.meta.url))
  const content = fc.oneof(
    fc.uint8Array(),
    madeOf('text', 'label', '1', 'a b', ',', '\t', ';', '"', '\n', '\r', ' ', 'sep=', '# ', '\0'),
    madeOf('{', '}', '[', ']', '"text":', '"data":', '"label":', '"a"', '1', 'null', ',', '\n'),
    fc.json(),
    fc.nat(parquet.length).map((length) => parquet.subarray(0, length)),
  )
  const name = fc.constantFrom('a.csv', 'a.tsv', 'a.txt', 'a.json', 'a.jsonl', 'a.conll', 'a.parquet')
  const options = fc.constantFrom({}, named, { input: 0 }, { input: [0, 1], header: true }, { input: 0, label: 1 })
  await fc.assert(
    fc.asyncProperty(name, content, options, async (...file) => {
      const outcome = await read(...file).catch((thrown) => thrown)
      if (Array.isArray(outcome)) expect(canonicalJson(outcome)).toContain('"input":')
      else expect(outcome).toBeInstanceOf(ModelSpecsError)
    }),
    { ...RUNS, numRuns: 600 },
  )
})
