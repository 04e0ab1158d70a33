import { show } from '../../../core/show.js'
import { filledCells, isBlank, isMissingNumber, isNumeric, sampleColumns, type TextRow } from './cells.js'
import type { Table } from './table.js'

/** Leaves out what spreadsheets have around their data, with a note: units under the header, and totals at the foot. */
export function withoutMargins(table: Table<string>): Table<string> {
  const notes: string[] = []
  let { rows } = table
  const leaveOut = (row: TextRow, what: string): void => {
    notes.push(`Line ${row.at} is left out as a row of ${what}: ${show(filledCells(row).join(', '))}.`)
    rows = rows.filter((other) => other !== row)
  }
  if (rows.length > 2 && isTotals(rows.at(-1)!, rows.slice(0, -1))) leaveOut(rows.at(-1)!, 'totals')
  if (rows.length > 2 && isUnits(rows[0]!, rows.slice(1))) leaveOut(rows[0]!, 'units')
  return { ...table, rows, notes }
}

/** Nothing but words above columns of numbers, in a table that has other columns too. */
function isUnits({ cells }: TextRow, below: readonly TextRow[]): boolean {
  const columns = sampleColumns(below, cells.length)
  const isUnit = (cell: string, index: number): boolean =>
    columns[index]!.numeric && !isNumeric(cell) && (cell.trim() === '-' || !isMissingNumber(cell))
  return columns.some(({ numeric }) => !numeric) && cells.every((cell, index) => isBlank(cell) || isUnit(cell, index))
}

/** "Total", then nothing but numbers, one of them the sum of its column. */
function isTotals(row: TextRow, above: readonly TextRow[]): boolean {
  const [first, ...rest] = filledCells(row)
  if (!/^(?:grand )?(?:totals?|sum):?$/i.test(first?.trim() ?? '') || !rest.every(isNumeric)) return false
  const numberIn = (cell: string): number => (isNumeric(cell) ? Number(cell.replace(',', '.')) : 0)
  return row.cells.some((cell, index) => {
    const sum = above.reduce((total, { cells }) => total + numberIn(cells[index]!), 0)
    return isNumeric(cell) && Math.abs(sum - numberIn(cell)) < 0.01
  })
}
