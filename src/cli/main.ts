#!/usr/bin/env node
import { createRequire } from 'node:module'
import { cac } from 'cac'
import { hasCode, ModelSpecsError } from '../core/errors.js'
import { nearest, printableLines, show } from '../core/show.js'
import { logSafe } from '../report/log-safe.js'
import { registerAugment } from './augment.js'
import { registerCache } from './cache.js'
import { registerCompare } from './compare.js'
import { registerExplore } from './explore.js'
import { registerExport } from './export.js'
import { registerInit } from './init.js'
import { parse } from './parse.js'
import { registerRelations } from './relations.js'
import { registerReport } from './report.js'
import { registerSensitivity } from './sensitivity.js'

/** Exit code 1 is a verdict on the model, as from `compare`. This one says that there is no verdict. */
const COULD_NOT_RUN = 2

const COMMANDS = [
  registerInit,
  registerReport,
  registerCompare,
  registerExport,
  registerAugment,
  registerExplore,
  registerSensitivity,
  registerRelations,
  registerCache,
]

const cli = cac('model-specs')
for (const register of COMMANDS) register(cli)
cli.help()
cli.version(createRequire(import.meta.url)('vitest-model-specs/package.json').version)

async function main(): Promise<void> {
  const { args, options } = parse(cli, process.argv)
  if (options.help || options.version) return
  if (cli.matchedCommand) return cli.runMatchedCommand()
  if (args[0] === undefined) return cli.outputHelp()
  const meant = nearest(
    args[0],
    cli.commands.map(({ name }) => name),
  )
  throw new ModelSpecsError(
    `There is no command ${show(args[0])}. Did you mean "${meant}"? To run the specs, use npx vitest model-specs.`,
  )
}

// A reader that has seen enough, such as `head`, is no error and must not change the exit code.
process.stdout.on('error', (error) => {
  if (!hasCode(error, 'EPIPE')) throw error
})

main().catch((error: Error) => {
  const hint = error.name === 'CACError' ? `. See model-specs ${cli.matchedCommandName} --help.` : ''
  const isUsers = error instanceof ModelSpecsError || hint !== ''
  console.error(
    logSafe(printableLines(isUsers ? `model-specs: ${error.message}${hint}` : String(error.stack ?? error))),
  )
  process.exitCode = COULD_NOT_RUN
})
