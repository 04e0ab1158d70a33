/** A table for a terminal. The first `figures` columns are set to the right, and the others to the left. */
export function alignedLines(cells: readonly (readonly string[])[], figures: number): string[] {
  const widths = cells[0]!.map((_, column) => cells.reduce((most, row) => Math.max(most, row[column]!.length), 0))
  return cells.map((row) =>
    row
      .map((cell, column) => (column < figures ? cell.padStart(widths[column]!) : cell.padEnd(widths[column]!)))
      .join('  ')
      .trimEnd(),
  )
}
