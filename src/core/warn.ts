import { printable } from './show.js'

/** Tells the user of something that fails no test. Goes to stderr, which keeps a JSON reporter's stdout whole. */
export function warn(message: string): void {
  process.stderr.write(`model-specs: ${printable(message)}\n`)
}
