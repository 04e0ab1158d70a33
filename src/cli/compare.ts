import type { CAC } from 'cac'
import { ModelSpecsError } from '../core/errors.js'
import { rule, validateValue } from '../core/options.js'
import type { Comparison } from '../gate/compare.js'
import { valuesOf } from './data-flags.js'
import { deliver, type Output, type OutputFlags, outputOf } from './output.js'

const COMMAND = 'model-specs compare'
const FORMATS = ['text', 'markdown', 'json'] as const
const EXIT_CODES = { 'not worse': 0, worse: 1, incomplete: 2 }
const alphaRule = rule(
  'a number above 0 and at most 0.5',
  (value) => typeof value === 'number' && value > 0 && value <= 0.5,
)

interface Flags extends OutputFlags {
  alpha: number
  lenient?: boolean
}

export function registerCompare(cli: CAC): void {
  cli
    .command('compare [...runs]', 'Compare run files, or the models in one; exit 1 if the last is significantly worse')
    .option('--alpha <level>', 'Significance level, for all checks together', { default: 0.05 })
    .option('--lenient', 'Let checks of the first run be gone from the last')
    .option('--model <name>', 'With one run file: a model to compare. Repeat it, from first to last')
    .option('--format <format>', 'text, markdown or json (default: by the name of --output, else text)')
    .option('--output <file>', 'Write to this file instead of standard output')
    .example('model-specs compare base.json .model-specs/run.json')
    .action(async (runs: string[], flags: Flags) => {
      const paths = runs.length > 0 ? runs.map(String) : ['.model-specs/run.json']
      const output = outputOf(COMMAND, flags, FORMATS, paths)
      const comparison = await compare(paths, valuesOf(COMMAND, { ...flags }, 'model') ?? [], flags)
      await deliver(await render(comparison, output), output)
      process.exitCode = EXIT_CODES[comparison.verdict]
    })
}

async function compare(paths: readonly string[], names: string[], { alpha, lenient }: Flags): Promise<Comparison> {
  validateValue(COMMAND, '--alpha', alpha, alphaRule)
  const models = names.length === 0 ? undefined : [...new Set(names)]
  if (models && (paths.length > 1 || models.length < 2)) {
    throw new ModelSpecsError(
      `${COMMAND}: --model chooses among the models of one run. Give one run file and two models or more.`,
    )
  }
  const { readRun } = await import('../gate/run-file.js')
  const runs = await Promise.all(paths.map(async (name) => ({ name, run: await readRun(name) })))
  const options = { alpha, allowMissing: lenient }
  if (runs.length > 1) return (await import('../gate/compare.js')).compareRuns(runs, options)
  return (await import('../gate/compare-models.js')).compareModels(runs[0]!.run, options, models)
}

async function render(comparison: Comparison, { format, path }: Output<(typeof FORMATS)[number]>): Promise<string> {
  if (format === 'json') return `${(await import('../report/log-safe.js')).inertJson(comparison, 2)}\n`
  if (format === 'markdown') return (await import('../report/comparison-markdown.js')).comparisonMarkdown(comparison)
  const coloured = path === undefined && process.stdout.isTTY
  return (await import('../report/comparison-text.js')).comparisonText(comparison, coloured)
}
