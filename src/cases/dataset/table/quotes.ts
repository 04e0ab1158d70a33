import { ModelSpecsError } from '../../../core/errors.js'
import { belongsIn, evenness, isNumeric, sampleColumns, usualWidth } from './cells.js'
import { filledLines } from './lines.js'
import { type Separator, type SplitRow, splitCsv, splitLines, strayReader } from './split.js'
import type { FileOptions } from './table.js'

const spansLines = ({ text }: SplitRow): boolean => /[\r\n]/.test(text)
const isQuoted = ({ text, stray }: SplitRow): boolean => !stray && text.includes('"')

/** A quote inside a quoted cell was doubled: only a CSV writer does that. */
const hasDoubledQuote = ({ cells, stray }: SplitRow): boolean => !stray && cells.some((cell) => cell.includes('"'))

/** The rows of a delimited file, with its quotes read as the file shows they were meant. */
export function splitRows(text: string, separator: Separator, quotes: FileOptions['quotes']): SplitRow[] {
  if (quotes === 'text' || !text.includes('"')) return splitLines(text, separator)
  const parsed = splitCsv(text, separator)
  if (quotes === 'csv') return parsed
  const { rows, doubtful } = freeSwallowedRows(parsed, separator)
  if (separator.delimiter !== '\t') return rows

  // Tab files come in both kinds: many programs write them without any quoting.
  const strays = rows.filter(({ stray }) => stray).length
  const doubled = rows.filter(hasDoubledQuote).length
  if (doubled >= Math.max(1, strays) || rows.filter(isQuoted).length > Math.max(1, rows.length / 2)) return rows
  const lines = splitLines(text, separator)
  if (evenness(lines) < evenness(rows) && rows.some((row) => isQuoted(row) && !doubtful.has(row) && wraps(row))) {
    return rows
  }
  if (strays > 0) return lines
  const [first] = doubtful
  if (!first) return rows
  throw new ModelSpecsError(
    `A quote opens on line ${first.at} and closes on a later line, yet each of those lines is a whole row. Set \`quotes: 'text'\` if they are separate rows, or \`quotes: 'csv'\` if they are one.`,
  )
}

/** Whether a row of a tab file needs its quotes. */
function wraps({ cells }: SplitRow): boolean {
  return cells.some((cell) => /[\t\r\n]/.test(cell))
}

/** The lines of a plain text file. Its quotes are text, unless a spreadsheet has clearly saved it as one column. */
export function splitPlainText(text: string, separator: Separator, quotes: FileOptions['quotes']): SplitRow[] {
  if (quotes === 'csv') return splitCsv(text, separator)
  const parsed = quotes === undefined && text.includes('""') ? splitCsv(text, separator) : []
  return parsed.some(hasDoubledQuote) && !parsed.some(({ stray }) => stray) ? parsed : splitLines(text, separator)
}

/**
 * Two stray quotes on different lines can make valid CSV of the rows between them. Those rows give themselves away:
 * each line has all its cells, with a number or a known label in one column. With only the first sign, it is doubtful.
 */
function freeSwallowedRows(parsed: SplitRow[], separator: Separator): { rows: SplitRow[]; doubtful: Set<SplitRow> } {
  const doubtful = new Set<SplitRow>()
  const singles = parsed.filter((row) => !spansLines(row))
  const width = usualWidth(singles.length > 0 ? singles : parsed)
  if (width < 2 || singles.length === parsed.length) return { rows: parsed, doubtful }
  const columns = sampleColumns(singles, width)
  const readStray = strayReader(separator, width)

  const rows = parsed.flatMap((row) => {
    if (!spansLines(row) || hasDoubledQuote(row)) return row
    const lines = Array.from(filledLines(row.text, row.at), readStray)
    if (lines.some(({ cells }) => cells.length !== width)) return row
    const fits = (cell: string, index: number): boolean => isNumeric(cell) || belongsIn(columns[index], cell)
    if (columns.some((_, index) => lines.every(({ cells }) => fits(cells[index]!, index)))) return lines
    doubtful.add(row)
    return row
  })
  return { rows, doubtful }
}
