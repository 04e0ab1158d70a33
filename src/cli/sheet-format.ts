import { extname } from 'node:path'
import { ModelSpecsError } from '../core/errors.js'
import { is, validateValue } from '../core/options.js'
import { show } from '../core/show.js'
import type { SheetFormat } from '../report/training/sheet.js'

const FORMATS: Record<string, SheetFormat> = { '.jsonl': 'jsonl', '.ndjson': 'jsonl', '.csv': 'csv', '.tsv': 'tsv' }

/** The format of training data: the file's ending, and `--format` where there is no file. The two must agree. */
export function sheetFormatOf(command: string, path: string | undefined, asked: unknown, hint = ''): SheetFormat {
  if (asked !== undefined) validateValue(command, '--format', asked, is.oneOf(...new Set(Object.values(FORMATS))))
  if (path === undefined) return (asked as SheetFormat | undefined) ?? 'jsonl'
  const format = FORMATS[extname(path).toLowerCase()]
  if (format && (asked ?? format) === format) return format
  const endings = asked === undefined ? '.jsonl, .csv or .tsv' : `.${asked}`
  throw new ModelSpecsError(
    `${command}: the file to write must end in ${endings}, but is ${show(path)}. ${hint}`.trim(),
  )
}
