import { cac } from 'cac'
import { ModelSpecsError } from '../../core/errors.js'
import { nearest, show, showList } from '../../core/show.js'
import { moduleChoice } from '../../core/user-module.js'
import { readRelations } from '../../relations/files/rows.js'
import type { RelationRow } from '../../relations/row.js'
import { sampleRows } from '../../relations/sets.js'
import { type Flags, validateFlags } from '../data-flags.js'
import { parse } from '../parse.js'
import { progressBar } from '../progress.js'
import { FLAGS, type FlagName } from './flags.js'
import { Job, type Values } from './job.js'
import { STEPS, type Step } from './steps.js'

const COMMAND = 'model-specs relations'

/** `argv` is that of the whole program. */
export async function runRelations(argv: readonly string[]): Promise<void> {
  const cli = cac(COMMAND).usage('<step> <...files> [options]').help()
  for (const [name, step] of Object.entries(STEPS)) {
    const command = cli.command(`${name} <...files>`, step.help)
    for (const key of flagsOf(step)) command.option(FLAGS[key].usage, FLAGS[key].help)
    command.action((files: unknown[], flags: Flags) => runStep(name, step, files.map(String), flags))
  }
  const { args, options } = parse(cli, argv.toSpliced(argv.indexOf('relations', 2), 1))
  if (options.help) return
  if (args[0] === undefined && !cli.matchedCommand) return cli.outputHelp()
  if (!cli.matchedCommand) {
    const meant = nearest(String(args[0]), Object.keys(STEPS))
    throw new ModelSpecsError(`There is no step ${show(args[0])}. Did you mean "${meant}"? See ${COMMAND} --help.`)
  }
  try {
    await cli.runMatchedCommand()
  } catch (cause) {
    const { name, message } = cause as Error
    if (name === 'CACError') throw new ModelSpecsError(`${message}. See ${COMMAND} ${cli.matchedCommandName} --help.`)
    if (!(cause instanceof ModelSpecsError)) throw cause
    throw new ModelSpecsError(message.replace('`trainOn`', '--train-on').replace('`na`', '--na'), { cause })
  }
}

function flagsOf(step: Step): FlagName[] {
  return [...step.flags, 'sample', 'seed']
}

async function runStep(name: string, step: Step, files: string[], given: Flags): Promise<void> {
  const flags = valuesOf(`${COMMAND} ${name}`, step, given)
  const read: RelationRow[][] = []
  for (const file of files) read.push(await readRelations(file))
  if (read.every(({ length }) => length === 0))
    throw new ModelSpecsError(`There are no rows in ${showList(files)}. Check the step that wrote them.`)
  // A diagnosis takes its own sample, once it has found the rules in all the rows.
  const sample = name === 'diagnose' ? undefined : (flags.sample as number | undefined)
  const rows = sampleRows(read.flat(), sample, (flags.seed as number | undefined) ?? 0)
  const others = [flags.rel2id, flags.trainOn, flags.attributions, flags.rules, moduleChoice(flags.model ?? '')?.file]
  const job = new Job(rows, flags, [...files, ...others.filter((path) => path !== undefined)], progressBar(name))
  if (flags.output !== undefined) await job.assertFree(flags.output)
  await step.run(job).finally(job.bar.end)
}

function valuesOf(command: string, step: Step, given: Flags): Values {
  const missing = step.required?.find((key) => given[key] === undefined)
  if (missing) throw new ModelSpecsError(`${command} needs ${FLAGS[missing].usage}. ${FLAGS[missing].help}.`)
  const keys = flagsOf(step).filter((key) => given[key] !== undefined)
  const values = Object.fromEntries(keys.map((key) => [key, FLAGS[key].read?.(given[key]) ?? given[key]]))
  validateFlags(command, values, Object.fromEntries(keys.map((key) => [key, FLAGS[key].rule])))
  return values
}
