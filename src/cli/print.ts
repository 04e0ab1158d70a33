import { printable } from '../core/show.js'
import { logSafe } from '../report/log-safe.js'
import { writeTarget } from '../report/training/target.js'

/** Prints lines that a terminal and a CI log show and do not obey. */
export function print(lines: readonly string[], stream: NodeJS.WritableStream = process.stdout): void {
  stream.write(lines.map((line) => `${logSafe(printable(line))}\n`).join(''))
}

/** Writes to the file, or without one to standard output. */
export async function deliver(content: string | Buffer, path: string | undefined): Promise<void> {
  if (path === undefined) process.stdout.write(content)
  else await writeTarget(path, content)
}

/** "Wrote 3 rows to a.csv.", kept apart from what was delivered to standard output. */
export function printWrote(what: string, path: string | undefined, detail = ''): void {
  if (path === undefined) print([`Wrote ${what}${detail}.`], process.stderr)
  else print([`Wrote ${what} to ${path}${detail}.`])
}
