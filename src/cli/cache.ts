import { join } from 'node:path'
import type { CAC } from 'cac'
import { DEFAULT_OUTPUT_DIR } from '../core/context.js'
import { ModelSpecsError } from '../core/errors.js'
import { toPath } from '../core/files.js'
import { counted, printable, show, showList } from '../core/show.js'
import { type CachedModel, cachedModels, removeModel, sizeOf } from '../models/cache/folder.js'

interface Flags {
  model?: string | number
  outputDir: string | number
}

export function registerCache(cli: CAC): void {
  cli
    .command('cache [action]', 'Show the cached predictions, or remove them with "cache clear"')
    .option('--model <name>', 'Only the models with this name')
    .option('--output-dir <folder>', "The plugin's outputDir", { default: DEFAULT_OUTPUT_DIR })
    .action(async (action: string | undefined, flags: Flags) => {
      if (action !== undefined && action !== 'clear') {
        throw new ModelSpecsError(
          `There is no action ${show(action)}. Use "model-specs cache" or "model-specs cache clear".`,
        )
      }
      const cacheDir = join(toPath(String(flags.outputDir)), 'cache')
      const models = named(await cachedModels(cacheDir), flags.model?.toString())
      const lines = await Promise.all(models.toReversed().map(describe))
      const clears = action === 'clear'
      if (clears) await Promise.all(models.map(removeModel))
      const title =
        models.length === 0
          ? `Nothing is cached in ${cacheDir}.`
          : `${clears ? 'Removed from' : 'Cached in'} ${cacheDir}:`
      console.log([title, ...lines].map(printable).join('\n'))
    })
}

function named(models: CachedModel[], name: string | undefined): CachedModel[] {
  const chosen = models.filter((model) => name === undefined || model.name === name)
  if (chosen.length > 0 || models.length === 0) return chosen
  const names = [...new Set(models.map((model) => model.name))]
  throw new ModelSpecsError(`No cached model is named ${show(name)}. Use one of ${showList(names)}.`)
}

async function describe(model: CachedModel): Promise<string> {
  const { predictions, bytes } = await sizeOf(model)
  const size = bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`
  const lastUsed = model.lastUsed.toISOString().slice(0, 10)
  return `  ${model.identity.slice(0, 8)}  ${model.name}: ${counted(predictions, 'prediction')}, ${size}, last used ${lastUsed}`
}
