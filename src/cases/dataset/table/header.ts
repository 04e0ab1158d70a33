import { ModelSpecsError } from '../../../core/errors.js'
import { show, showList } from '../../../core/show.js'
import {
  belongsIn,
  type ColumnSample,
  filledCells,
  isBlank,
  isMissingNumber,
  sampleColumns,
  type TextRow,
  usualWidth,
} from './cells.js'
import { nameKey, type TableOptions, wantedNames } from './table.js'

/** How far down a header is looked for. */
const TOP_ROWS = 30

/** Names that columns often have, and that texts and labels seldom are. */
const USUAL_NAME =
  /^(?:(?:text|sentence|input|review|tweet|content|premise|hypothesis|context|answer|(?:gold.)?label|sentiment|target|class|category|rating|score|id|idx)s?[ _]?[12ab]?|question[ _]?[12])$/

const wordCount = (cell: string): number => cell.trim().split(/\s+/).length
const isSentence = (cell: string): boolean => wordCount(cell) > 4 || /\p{L}[.!。！]\s*$/u.test(cell)

export function hasSameNames(a: TextRow, b: TextRow): boolean {
  return a.cells.length === b.cells.length && a.cells.every((cell, index) => sameName(cell, b.cells[index]!))
}

function sameName(a: string, b: string): boolean {
  return Math.abs(a.length - b.length) < 8 && nameKey(a) === nameKey(b)
}

/** The top row that has all of `names` or, failing that, names that columns usually have. */
export function findNamedHeader(rows: readonly TextRow[], names: readonly string[]): TextRow | undefined {
  const top = rows.slice(0, TOP_ROWS)
  const matches = top.filter(({ cells }) => names.length > 0 && hasAll(cells.map(nameKey), names))
  // A title may be the very name of a column.
  if (matches.length > 0) return matches.find((row) => filledCells(row).length > 1) ?? matches[0]

  const firstWide = top.find((row) => filledCells(row).length > 1) ?? top[0]
  return top.find((row) => {
    const usual = row.cells.filter((cell) => USUAL_NAME.test(nameKey(cell))).length
    if (usual === 0 || row.cells.some(isSentence)) return false
    const others = rows.slice(0, 1000).filter((other) => !hasSameNames(row, other))
    return usual > 1 || (row === firstWide && !isData(row, sampleColumns(others, row.cells.length)))
  })
}

function hasAll(cells: readonly string[], names: readonly string[]): boolean {
  return names.every((name) => cells.includes(name))
}

/** The row that names the columns, if there is one. Throws where the first row could be names or data. */
export function findHeader(rows: readonly TextRow[], options: TableOptions): TextRow | undefined {
  const { header } = options
  if (header === false || rows.length === 0) return undefined
  if (typeof header === 'number') {
    const row = rows.find(({ at }) => at === header)
    if (row) return row
    throw new ModelSpecsError(`\`header\` is ${header}, but no row starts on that line. Lines count from 1.`)
  }
  const names = wantedNames(options)
  const found = findNamedHeader(rows, names) ?? guessHeader(rows, header === true || names.length > 0)
  if (found) refuseDataAbove(found, rows)
  return found
}

function guessHeader(rows: readonly TextRow[], expected: boolean): TextRow | undefined {
  const width = usualWidth(rows)
  const isTitle = (row: TextRow): boolean => row.cells.length < width || filledCells(row).length < Math.min(2, width)
  // pandas leaves the name of its index column empty.
  const start = rows.slice(0, TOP_ROWS).findIndex((row) => !isTitle(row) || (width === 2 && isBlank(row.cells[0])))
  const first = rows[Math.max(0, start)]!
  if (expected) return first

  const columns = sampleColumns(rows.slice(Math.max(0, start) + 1), first.cells.length)
  const someCell = (test: (cell: string, column: ColumnSample) => boolean): boolean =>
    first.cells.some((cell, index) => !isBlank(cell) && test(cell, columns[index]!))

  if (isNumbered(first) && someCell((_, column) => column.count > 0 && !column.numeric)) return first
  if (isData(first, columns) || first.cells.some(isSentence)) return undefined
  if (someCell((cell, column) => column.numeric && !isMissingNumber(cell))) return first
  if (someCell(isAsLongAsTheRest) || someCell((_, column) => column.numeric)) return undefined
  if (someCell((_, column) => column.count >= 3 * column.values.size && column.count > 0)) return first
  throw new ModelSpecsError(
    `Line ${first.at} (${showList(first.cells)}) could be the names of the columns or the first case. Set \`header\` to true or false.`,
  )
}

/** `0,1,2`, which pandas writes above columns that have no names. */
function isNumbered(row: TextRow): boolean {
  const cells = filledCells(row)
  return cells.length > 1 && cells.every((cell, index) => cell === String(index))
}

function isData({ cells }: TextRow, columns: readonly ColumnSample[]): boolean {
  return cells.some((cell, index) => belongsIn(columns[index], cell))
}

function isAsLongAsTheRest(cell: string, { values }: ColumnSample): boolean {
  return wordCount(cell) > 1 && [...values].some((value) => wordCount(value) <= wordCount(cell) + 1)
}

/** What stands above the header is left out, so it must not be data, as it is in a sheet sorted with its header. */
function refuseDataAbove(header: TextRow, rows: readonly TextRow[]): void {
  const position = rows.indexOf(header)
  const width = header.cells.length
  const columns = sampleColumns(rows.slice(position + 1), width)
  const isLikeData = (row: TextRow): boolean =>
    row.cells.length === width &&
    filledCells(row).length > width / 2 &&
    !/^#|:\s*$/.test(row.cells[0]!) &&
    isData(row, columns)
  const above = rows.slice(0, position).find(isLikeData)
  if (!above) return
  throw new ModelSpecsError(
    `Line ${above.at} (${show(above.cells.join(', '))}) looks like data, but the header is on line ${header.at}. Move the header to the top, or set \`header: ${header.at}\` to leave out the lines above it.`,
  )
}
