import { checkSize } from './limits.js'

export interface Line {
  at: number
  text: string
}

/** The lines that are not blank. Only CR and LF end a line: U+0085 and U+2028 occur inside real sentences. */
export function* filledLines(text: string, firstLine = 1): Generator<Line> {
  let at = firstLine
  let count = 0
  for (const [, line] of text.matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g)) {
    if (line!.trim() !== '') {
      checkSize(++count)
      yield { at, text: line! }
    }
    at++
  }
}

/** Enough of a file's start to tell how it was saved. */
export function firstLines(text: string): string {
  return /^(?:[^\r\n]*(?:\r\n?|\n|$)){0,500}/.exec(text.slice(0, 1_000_000))![0]
}

/**
 * A file that has no line end but CRLF, as git checks it out on Windows, with LF instead. A text of several lines is
 * then the same case on every system. Where line ends are mixed, those inside a cell are the text's own.
 */
export function withPortableLineEnds(text: string): string {
  return text.includes('\r\n') && !/\r(?!\n)|(?<!\r)\n/.test(text) ? text.replaceAll('\r\n', '\n') : text
}

export function countLineEnds(text: string): number {
  return text.match(/\r\n?|\n/g)?.length ?? 0
}

export function lineAt(text: string, index: number): number {
  return countLineEnds(text.slice(0, index)) + 1
}
