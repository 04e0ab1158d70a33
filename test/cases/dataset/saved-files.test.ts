import { gzipSync } from 'node:zlib'
import iconv from 'iconv-lite'
import { describe, expect, test } from 'vitest'
import { byPosition, captureWarnings, load, loadPairs, named } from './load.js'

const CASES = [
  ['Warm, bright café', '1'],
  ['It’s “fine” for 5 €', '0'],
  ['He said "no"', '0'],
]
const BODY = '"Warm, bright café",1\nIt’s “fine” for 5 €,0\n"He said ""no""",0\n'
const CSV = `text,label\n${BODY}`
const delimited = (delimiter) => [['text', 'label'], ...CASES].map((row) => `${row.join(delimiter)}\n`).join('')
const records = CASES.map(([text, label]) => ({ text, label: Number(label) }))
const JSONL = records.map((record) => `${JSON.stringify(record)}\n`).join('')
const byColumn = (wrap) => ({ text: wrap(records.map((r) => r.text)), label: wrap(records.map((r) => r.label)) })

describe('gives the cases of a clean file', () => {
  test.each([
    ['a clean file', 'a.csv', CSV],
    ['CRLF', 'a.csv', CSV.replaceAll('\n', '\r\n')],
    ['CR', 'a.csv', CSV.replaceAll('\n', '\r')],
    ['mixed line ends', 'a.csv', CSV.replace('\n', '\r\n')],
    ['no last line end', 'a.csv', CSV.trimEnd()],
    ['semicolons', 'a.csv', delimited(';')],
    ['bars', 'a.csv', delimited('|')],
    ['a Markdown table', 'a.md', delimited(' | ').replace(/.+/g, '| $& |').replace('\n', '\n|:---|--:|\n')],
    ['tabs named .csv', 'a.csv', delimited('\t')],
    ['commas named .tsv', 'a.tsv', CSV],
    ['a table named .txt', 'a.txt', delimited('\t')],
    ['no extension', 'a', CSV],
    ['an extension in capitals', 'A.CSV', CSV],
    ['a sep= line', 'a.csv', `sep=~\r\n${delimited('~')}`],
    ['a BOM', 'a.csv', `\ufeff${CSV}`],
    ['UTF-16', 'a.txt', iconv.encode(delimited('\t'), 'utf-16le', { addBOM: true })],
    ['big-endian UTF-16 without a BOM', 'a.csv', iconv.encode(CSV, 'utf-16be')],
    ['UTF-32', 'a.csv', iconv.encode(CSV, 'utf-32le', { addBOM: true })],
    ['Windows-1252', 'a.csv', iconv.encode(CSV, 'windows-1252')],
    ['gzip', 'a.csv.gz', gzipSync(CSV)],
    ['header case and spaces', 'a.csv', ` TEXT ,Label \n${BODY}`],
    ['a title', 'a.csv', `Guest notes, March\n\n${CSV}`],
    ['a title in a cell', 'a.csv', `Text,\n,\n${CSV}`],
    ['export details', 'a.csv', `# Exported: today\nRows:,3\n${CSV}`],
    ['empty rows', 'a.csv', `\n${CSV.replace('1\n', '1\n\n  \n,\n"",""\n')},\n\n`],
    ['a trailing separator', 'a.csv', CSV.replaceAll('\n', ',\n')],
    ['a trailing separator below the header only', 'a.csv', `text,label\n${BODY.replaceAll('\n', ',\n')}`],
    ['a repeated header', 'a.csv', CSV.replace('1\n', '1\n\ufefftext,label\n')],
    ['spaces after commas', 'a.csv', 'label, text\n1, "Warm, bright café"\n0, It’s “fine” for 5 €\n0, He said "no"\n'],
    ['a code fence', 'a.csv', `\`\`\`csv\n${CSV}\`\`\`\n`],
    ['1.0 for 1', 'a.csv', CSV.replace(/(\d)\n/g, '$1.0\n')],
    ['1,0 for 1', 'a.csv', delimited(';').replace(/(\d)\n/g, '$1,0\n')],
    ['an exponent', 'a.csv', CSV.replace(/(\d)\n/g, '$1.000e+00\n')],
    ['backslashes before quotes', 'a.csv', CSV.replace('""no""', '\\"no\\"')],
    ['inner quotes not doubled', 'a.csv', CSV.replace('""no""', '"no"')],
    ['JSON Lines', 'a.jsonl', JSONL],
    ['JSON Lines named .json', 'a.json', JSONL],
    ['JSON Lines named .txt', 'a.txt', JSONL],
    ['JSON Lines in UTF-16 with CR', 'a.jsonl', iconv.encode(JSONL.replaceAll('\n', '\r'), 'utf-16')],
    ['an array named .jsonl', 'a.jsonl', JSON.stringify(records, null, 2)],
    ['indented records in a row', 'a.json', records.map((record) => JSON.stringify(record, null, 2)).join('\n')],
    ['comments and trailing commas', 'a.json', `// notes\n[${JSONL.replaceAll('}\n', ',}, /* x */\n')}]`],
    ['rows under a key', 'a.json', JSON.stringify({ version: 2, rows: records })],
    ['lists by column', 'a.json', JSON.stringify(byColumn((list) => list))],
    ["pandas' columns", 'a.json', JSON.stringify(byColumn((list) => ({ ...list })))],
    ["pandas' index", 'a.json', JSON.stringify({ ...records })],
    ["pandas' split", 'a.json', JSON.stringify({ columns: ['text', 'label'], index: [0, 1, 2], data: CASES })],
    ['lists under a header', 'a.json', JSON.stringify([['text', 'label'], ...CASES])],
  ])('%s', async (_why, name, content) => {
    expect(await load(name, content, named)).toEqual(CASES.map(([input, label]) => ({ input, label })))
    expect(await loadPairs(name, content)).toEqual(CASES)
  })

  test.each([
    ['no header', 'a.csv', BODY],
    ['no header, in a .txt', 'a.txt', delimited('\t').replace(/.*\n/, '')],
    ['no header, under comments', 'a.csv', `# Exported: today\n${BODY}`],
    ['a usual header', 'a.csv', CSV],
    ['a usual header under a title with a comma', 'a.csv', `Notes, March,\ntext,stars\n${BODY}`],
    ['lists', 'a.json', JSON.stringify(CASES)],
    ['lists under a header', 'a.json', JSON.stringify([['text', 'label'], ...CASES])],
  ])('by position: %s', async (_why, name, content) => {
    expect(await loadPairs(name, content, byPosition)).toEqual(CASES)
  })

  test.each([
    ['an unusual header', `Meinung,Note\n${BODY}`, byPosition, 'Line 1 (Meinung, Note) is taken for the header'],
    ["pandas' numbers as header", `0,1\n${BODY}`, byPosition, 'Line 1 (0, 1) is taken for the header'],
    ['units', `text,label\n,(points)\n${BODY}`, named, 'Line 2 is left out as a row of units'],
    ['totals', `text,label,nights\n${BODY.replaceAll('\n', ',2\n')}Total,,6\n`, named, 'Line 5 is left out'],
  ])('with a warning: %s', async (_why, content, options, warning) => {
    const warnings = captureWarnings()
    expect(await loadPairs('a.csv', content, options)).toEqual(CASES)
    expect(warnings).toEqual([expect.stringContaining(warning)])
  })
})

test.each([
  ['CSV quotes in a tab file', '"A ""big"" room"\t1\n"Two\nlines"\t0\n', ['A "big" room', 'Two\nlines']],
  ['a tab inside quotes', '"A\tB"\t1\n"Odd" one\t0\n"Even" one\t0\n', ['A\tB', '"Odd" one', '"Even" one']],
  ['every cell quoted', '"Fine"\t"1"\n"Poor"\t"0"\n', ['Fine', 'Poor']],
  ['quotes as text', '"Go," she said.\t1\n"Stay here."\t0\nNo\t0\n', ['"Go," she said.', '"Stay here."', 'No']],
  ['a quote never closed', '" It rained.\t0\nIt cleared.\t1\n', ['" It rained.', 'It cleared.']],
  ['strays that pair up', '"It rained\t0\nIt cleared\t1\nA 5"\t1\n', ['"It rained', 'It cleared', 'A 5"']],
  ['strays that pair up, with commas', '"It rained,0\nIt cleared,1\nA 5",1\n', ['"It rained', 'It cleared', 'A 5"']],
  ['a stray before a quoted cell', '"It rained,0\n"Wet, cold",0\n', ['"It rained', 'Wet, cold']],
  ['a quotation at the start', '"Wet, cold" he said,0\nDry,1\nWarm,1\n', ['"Wet, cold" he said', 'Dry', 'Warm']],
  ['inches beside CSV quotes', 'A 5" tile\t1\nA 6" tile\t1\n"""Go"" now"\t0\n', ['A 5" tile', 'A 6" tile', '"Go" now']],
  ['lines of a text that hold commas', '"Wet, cold\nand dark",0\nDry,1\n', ['Wet, cold\nand dark', 'Dry']],
  ['a text with thousands', '"It cost 2,500\nand broke",0\nDry,1\n', ['It cost 2,500\nand broke', 'Dry']],
  ['spaces and rare line breaks', ' A\u0085B \t1\nC\u2028D  \t0\n', [' A\u0085B ', 'C\u2028D  ']],
  ['a comma in each text', 'Wet, cold;0\nDry, warm;1\n', ['Wet, cold', 'Dry, warm']],
  ['a first text that starts with #', '# one fan,1\nDry,1\n', ['# one fan', 'Dry']],
])('tells quoting from text: %s', async (_why, content, inputs) => {
  expect((await load('a.csv', content, byPosition)).map(({ input }) => input)).toEqual(inputs)
})

test.each([
  ['plain text', 'a.txt', 'Wet, cold \r\n\r\n"Dry, warm"\r\n', ['Wet, cold ', '"Dry, warm"']],
  ['text that starts like JSON', 'a.txt', '[laughs] Fine\nGood [sic]\n', ['[laughs] Fine', 'Good [sic]']],
  ['text saved by a spreadsheet', 'a.txt', '"A ""big"" room"\nFine\n', ['A "big" room', 'Fine']],
  ['one column with bare commas', 'a.csv', 'text\nWet, cold\nDry, warm\n""\n', ['Wet, cold', 'Dry, warm', '']],
  ['one column named .tsv', 'a.tsv', 'Wet, cold day\nDry, warm day\n', ['Wet, cold day', 'Dry, warm day']],
  ['a list of texts', 'a.json', '["Wet", "Dry // warm, ]"]', ['Wet', 'Dry // warm, ]']],
  ['a list of texts under a key', 'a.json', '{"version": 1, "notes": ["Wet", "Dry"]}', ['Wet', 'Dry']],
  ['one record', 'a.json', '{"text": "Wet"}', ['Wet']],
])('reads texts alone: %s', async (_why, name, content, inputs) => {
  expect(await load(name, content)).toEqual(inputs.map((input) => ({ input })))
  expect(await load(name, content, { input: 0 })).toEqual(inputs.map((input) => ({ input })))
})

test('a row may stop before last columns that are not asked for', async () => {
  expect(await load('a.csv', 'text,label,note\nWet,0\nDry,1,sure\n', named)).toEqual([
    { input: 'Wet', label: '0', meta: { note: '' } },
    { input: 'Dry', label: '1', meta: { note: 'sure' } },
  ])
})

test("R's row numbers have no name in the header", async () => {
  expect(await loadPairs('a.tsv', '"text"\t"label"\n"1"\t"Wet"\t0\n"2"\t"Dry"\t1\n', named)).toEqual([
    ['Wet', '0'],
    ['Dry', '1'],
  ])
})

test.each([
  { why: 'CSV under a title', title: 'Notes\n', delimiter: ',', written: '"A ""B""\nC"', input: 'A "B"\nC' },
  { why: 'quotes as text', title: '', delimiter: '\t', written: '"Go," I said', input: '"Go," I said' },
])('a long file reads as a short one does: $why', async ({ title, delimiter, written, input }) => {
  const labels = Array.from({ length: 1200 }, (_, index) => String(index))
  const content = `${title}text${delimiter}label\n${labels.map((label) => `${written}${delimiter}${label}\n`).join('')}`
  expect(await load('a.csv', content, named)).toEqual(labels.map((label) => ({ input, label })))
})

test('a quote after a backslash stays in its cell, also before a comma', async () => {
  expect(await loadPairs('a.csv', 'text,label\n"He said \\"no\\", twice",0\nDry,1\n', named)).toEqual([
    ['He said "no", twice', '0'],
    ['Dry', '1'],
  ])
})

test('a Markdown table keeps its escaped bars and its line numbers', async () => {
  const table = '| text | label |\r\n| --- | --- |\r\n| Wet \\| cold | 0 |\r\n'
  expect(await loadPairs('a.md', table, named)).toEqual([['Wet | cold', '0']])
  await expect(load('a.md', `${table}| a | b | 1 |`, named)).rejects.toThrow('Line 4 has 3 cells')
})
