import type { CAC } from 'cac'
import { is, rule, validateValue } from '../core/options.js'
import { type SuiteTask, TASKS } from '../init/suite.js'

const oneModel = rule('one id or folder', (value) => is.path.accepts(value) || typeof value === 'number')

export function registerInit(cli: CAC): void {
  cli
    .command('init', 'Add a ready suite to this project, with budgets measured on its model')
    .option('--task <task>', TASKS.join(', '), { default: 'sentiment' })
    .option('--model <id-or-folder>', "A Hugging Face checkpoint (default: the suite's own)")
    .example('model-specs init --task sentiment --model ./checkpoints/sentiment')
    .action(async ({ task, model }: { task: SuiteTask; model?: string | number }) => {
      validateValue('model-specs init', '--task', task, is.oneOf(...TASKS))
      if (model !== undefined) validateValue('model-specs init', '--model', model, oneModel)
      const { init } = await import('../init/init.js')
      if (!(await init({ task, model: model?.toString(), say: console.log }))) process.exitCode = 1
    })
}
