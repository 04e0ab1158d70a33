import type { CAC } from 'cac'
import { is, validateValue } from '../core/options.js'
import { type SuiteTask, TASKS } from '../init/suite.js'

export function registerInit(cli: CAC): void {
  cli
    .command('init', 'Add a ready suite to this project, with budgets measured on its model')
    .option('--task <task>', TASKS.join(', '), { default: 'sentiment' })
    .option('--model <id-or-folder>', "A Hugging Face checkpoint (default: the suite's own)")
    .example('model-specs init --task sentiment --model ./checkpoints/sentiment')
    .action(async ({ task, model }: { task: SuiteTask; model?: string }) => {
      validateValue('model-specs init', '--task', task, is.oneOf(...TASKS))
      if (model !== undefined) validateValue('model-specs init', '--model', model, is.path)
      const { init } = await import('../init/init.js')
      if (!(await init({ task, model, say: console.log }))) process.exitCode = 1
    })
}
