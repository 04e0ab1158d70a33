import type { CAC, Command } from 'cac'
import { ModelSpecsError } from '../core/errors.js'
import { nearest, show } from '../core/show.js'
import type { Flags, Values } from './flags.js'
import { parse } from './parse.js'

export interface CommandSpec<F extends Flags> {
  /** As in `augment <file>`. */
  usage: string
  help: string
  flags: F
  examples?: readonly string[]
  /** `passedOn` is what follows `--`. */
  run(args: readonly string[], flags: Values<F>, passedOn: readonly string[]): Promise<void>
}

/** Adds a command, which runs only once all of its flags are sound. */
export function addCommand<F extends Flags>(
  cli: CAC,
  { usage, help, flags, examples = [], run }: CommandSpec<F>,
): Command {
  const command = cli.command(usage, help)
  for (const flag of Object.values(flags)) command.option(flag.usage, flag.help)
  // Otherwise the help for "--no-originals" ends in "(default: true)".
  for (const { config } of command.options) config.default = undefined
  for (const example of examples) command.example(`${cli.name} ${command.name} ${example}`)
  return command.action(async () => {
    const owner = `${cli.name} ${command.name}`
    const values = Object.entries(flags).map(([key, flag]) => [key, flag.read(owner, cli.options[key])])
    await run(cli.args, Object.fromEntries(values), cli.options['--'])
  })
}

/** Runs the command that `argv` names, or prints the help. `noun` and `hint` are for a name that there is not. */
export async function dispatch(cli: CAC, argv: readonly string[], noun: string, hint: string): Promise<void> {
  const { args, options } = parse(cli, argv)
  if (options.help || (options.version && !cli.matchedCommand)) return
  if (!cli.matchedCommand) {
    if (args[0] === undefined) return cli.outputHelp()
    const names = cli.commands.map(({ name }) => name)
    throw new ModelSpecsError(
      `There is no ${noun} ${show(args[0])}. Did you mean "${nearest(args[0], names)}"? ${hint}`,
    )
  }
  try {
    await cli.runMatchedCommand()
  } catch (cause) {
    if (!(cause instanceof Error) || cause.name !== 'CACError') throw cause
    throw new ModelSpecsError(`${cause.message}. See ${cli.name} ${cli.matchedCommandName} --help.`, { cause })
  }
}
