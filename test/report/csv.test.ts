import { parse } from 'csv-parse/sync'
import { expect, test } from 'vitest'
import { renderCsv } from '../../src/report/csv.js'
import { AWKWARD_TEXTS, checkOf, errorOf, runHolding, runOf, snapshotOf } from './sample-runs.js'

const read = (csv) => parse(csv, { bom: true, columns: true })
const run = runOf([checkOf({ failing: [1, 2], snapshot: snapshotOf([2], []) })], { errors: [errorOf('broken')] })

test('a row for each error and each failing case', () => {
  expect(read(renderCsv(run, 'failures'))).toMatchObject([
    { check: 'broken', status: 'error', reason: 'The server is down.' },
    { status: 'failing', input: 'Anna liked room 1.', label: 'POSITIVE', variantLabel: 'NEGATIVE', meta: '' },
    { status: 'newly failing', variant: 'Jamal liked room 2.', scores: '{"POSITIVE":0.9,"NEGATIVE":0.1}' },
  ])
})

test('a row for each error and each check', () => {
  expect(read(renderCsv(run, 'checks'))).toMatchObject([
    { status: 'error', total: '' },
    { total: '100', failed: '2', failureRate: '0.02', budget: '0.05', regressions: '1', fixed: '0' },
  ])
})

test('an empty run still has its header', () => {
  expect(renderCsv(runOf([]), 'failures')).toMatch(/^\ufefffile,project,check,.*\n$/)
})

test.each([
  { text: 'a, "b"\n\tç 😀', cell: 'a, "b"\n\tç 😀' },
  { text: '=1+1', cell: "'=1+1" },
  { text: '\t-2', cell: "'\t-2" },
  { text: '\r=1', cell: '\\r=1' },
])('the input $text is written as $cell', ({ text, cell }) => {
  expect(read(renderCsv(runHolding(text), 'failures'))[1].input).toBe(cell)
})

test.each(AWKWARD_TEXTS)('%j stays text', (text) => {
  for (const rows of ['failures', 'checks']) {
    const csv = renderCsv(runHolding(text), rows)
    expect(csv).not.toMatch(/^\s*::|##\w*\[|[^\P{Cc}\n]|\u202e/mu)
    expect(
      read(csv)
        .flatMap(Object.values)
        .filter((cell) => /^\s*[=+@-]/.test(cell)),
    ).toEqual([])
  }
})
