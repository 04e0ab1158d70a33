import type { CAC } from 'cac'
import { ModelSpecsError } from '../core/errors.js'
import { is, validateValue } from '../core/options.js'
import type { Run } from '../gate/records.js'
import { deliver, type OutputFlags, outputOf } from './output.js'

const COMMAND = 'model-specs report'

type Rows = 'failures' | 'checks'

const renderers = {
  markdown: async (run: Run) => (await import('../report/markdown.js')).renderMarkdown(run),
  html: async (run: Run) => (await import('../report/html/render.js')).renderHtml(run),
  json: async (run: Run) => `${(await import('../report/log-safe.js')).inertJson(run, 2)}\n`,
  csv: async (run: Run, rows: Rows) => (await import('../report/csv.js')).renderCsv(run, rows),
}

export function registerReport(cli: CAC): void {
  cli
    .command('report [run]', 'Render a run file, by default .model-specs/run.json')
    .option('--format <format>', 'markdown, html, json or csv (default: by the name of --output, else markdown)')
    .option('--output <file>', 'Write to this file instead of standard output')
    .option('--rows <rows>', 'For csv: failures or checks (default: failures)')
    .example('model-specs report --output failures.csv')
    .action(report)
}

async function report(path = '.model-specs/run.json', flags: OutputFlags & { rows?: Rows } = {}): Promise<void> {
  const output = outputOf(COMMAND, flags, Object.keys(renderers) as (keyof typeof renderers)[], [path])
  const { rows = 'failures' } = flags
  validateValue(COMMAND, '--rows', rows, is.oneOf('failures', 'checks'))
  if (flags.rows && output.format !== 'csv') {
    throw new ModelSpecsError(`${COMMAND}: --rows is for CSV, but the format is ${output.format}. Add --format csv.`)
  }
  const { readRun } = await import('../gate/run-file.js')
  await deliver(await renderers[output.format](await readRun(path), rows), output)
}
