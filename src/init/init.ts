import { existsSync } from 'node:fs'
import { mkdir, rm, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { stripVTControlCharacters } from 'node:util'
import { DEFAULT_OUTPUT_DIR } from '../core/context.js'
import { ModelSpecsError } from '../core/errors.js'
import { makeIgnoredFolder, portablePath, writeAtomically } from '../core/files.js'
import { runVitest, vitestProgram, vitestReport } from '../core/vitest-process.js'
import { snapshotPathOf } from '../gate/snapshot-file.js'
import { withTestProgress } from '../report/test-progress.js'
import { CONFIG, findConfig, PLUGIN_IMPORT } from './config.js'
import { withOwnModel } from './own-model.js'
import { readSuite, type SuiteTask, withBudgets } from './suite.js'

export interface InitOptions {
  task: SuiteTask
  /** A Hugging Face id or a folder. Default: the suite's own model. */
  model?: string
  say(text: string): void
  /** Is told how many tests are measured, and when that is over. */
  progress: { update(done: number, total: number): void; end(): void }
}

/**
 * Gives the project in the working directory a ready suite, with budgets measured on its model. It overwrites
 * nothing, and leaves no spec behind if it cannot measure. Tells whether the suite then passes.
 */
export async function init({ task, model, say, progress }: InitOptions): Promise<boolean> {
  const spec = `model-specs/${task}.spec.ts`
  const taken = [spec, snapshotPathOf(spec)].find(existsSync)
  if (taken)
    throw new ModelSpecsError(`${taken} is already there, and init overwrites nothing. Rename or remove it first.`)
  vitestProgram()
  const suite = await readSuite(task)
  const source = model === undefined ? suite : await withOwnModel(suite, task, model)

  const config = await findConfig()
  if (config.state === 'absent') {
    await writeFile(config.name, CONFIG, { flag: 'wx' })
    say(`Wrote ${config.name}.`)
  }
  const args = [spec, ...(config.state === 'without plugin' ? await standInConfig() : [])]
  await mkdir(dirname(spec), { recursive: true })
  await writeFile(spec, source, { flag: 'wx' })
  say(`Wrote ${spec}. Running it to measure the starting budgets, which may take a few minutes…`)
  try {
    const measured = withTestProgress(progress.update, (more) => measure(spec, [...args, ...more]))
    await writeAtomically(spec, withBudgets(source, await measured.finally(progress.end)))
  } catch (error) {
    for (const path of [spec, snapshotPathOf(spec)]) await rm(path, { force: true })
    throw error
  }

  // The cache makes this run quick. It shows the table, and leaves a report with the new budgets.
  const passed = (await runVitest(args)) === 0
  say(`Each budget in ${spec} is now just above its measured rate. A high one is a weakness: see it in the report.`)
  say('Commit model-specs/ with its __snapshots__, and run the specs with: npx vitest model-specs')
  if (config.state === 'without plugin') {
    say(`\nFirst add these to ${config.name}:\n\n  ${PLUGIN_IMPORT}\n\n  plugins: [modelSpecs()],`)
  }
  return passed
}

/** The arguments that make Vitest use a config of ours, until the user has edited theirs. */
async function standInConfig(): Promise<string[]> {
  const path = join(DEFAULT_OUTPUT_DIR, 'init.config.mjs')
  await makeIgnoredFolder(DEFAULT_OUTPUT_DIR)
  await writeFile(path, CONFIG)
  return ['--root=.', `--config=${path}`]
}

/** Each test's rate, in the order of the file. A check that could not be judged has none. */
async function measure(spec: string, args: readonly string[]): Promise<(number | undefined)[]> {
  // The job summary is for the run with the real budgets.
  const { testResults } = await vitestReport([...args, '--update=new'], { GITHUB_STEP_SUMMARY: '' })
  const file = testResults.find(({ name }) => portablePath('.', name) === spec)
  const tests = file?.assertionResults ?? []
  const rates = tests.map(({ meta }) => meta.modelSpecs?.[0]?.failureRate)
  if (rates.some((rate) => rate !== undefined)) return rates
  const cause = file
    ? stripVTControlCharacters(file.message || tests[0]?.failureMessages?.[0] || 'It has no tests.').split(
        /\n\s+at /,
      )[0]
    : "Vitest did not run it. Add 'model-specs/**/*.spec.ts' to test.include in your config."
  throw new ModelSpecsError(`${spec} could not be measured, so it was removed again. ${cause}`)
}
