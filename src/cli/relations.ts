import type { CAC } from 'cac'

/** The parser knows no commands within commands, so the steps have a parser of their own, which also gives the help. */
export function registerRelations(cli: CAC): void {
  const run = async (): Promise<void> => (await import('./relations/run.js')).runRelations(cli.rawArgs)
  const command = cli.command(
    'relations [...step]',
    'Diagnose a relation classifier five ways, or run one step of that',
  )
  command.allowUnknownOptions().action(run)
  command.outputHelp = () => void run()
}
