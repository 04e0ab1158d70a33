import { join } from 'node:path'
import type { CAC } from 'cac'
import { DEFAULT_OUTPUT_DIR } from '../core/context.js'
import { ModelSpecsError } from '../core/errors.js'
import { toPath } from '../core/files.js'
import { counted, printable, show, showList } from '../core/show.js'
import { type CachedModel, cachedModels, clearCache, removeModel, sizeOf } from '../models/cache/folder.js'
import { logSafe } from '../report/log-safe.js'
import { type Flags, valuesOf } from './data-flags.js'

const COMMAND = 'model-specs cache'

export function registerCache(cli: CAC): void {
  cli
    .command('cache [action]', 'Show the cached predictions, or remove them with "cache clear"')
    .option('--model <name>', 'Only the models with this name. May be repeated')
    .option('--output-dir <folder>', "The plugin's outputDir", { default: DEFAULT_OUTPUT_DIR })
    .action(async (action: string | undefined, flags: Flags) => {
      if (action !== undefined && action !== 'clear') {
        throw new ModelSpecsError(
          `There is no action ${show(action)}. Use "model-specs cache" or "model-specs cache clear".`,
        )
      }
      const cacheDir = join(toPath(valuesOf(COMMAND, flags, 'outputDir')!.at(-1)!), 'cache')
      const names = valuesOf(COMMAND, flags, 'model') ?? []
      const models = named(await cachedModels(cacheDir), names)
      // Trimming the cache leaves the folders of old models empty.
      const filled = models.filter(({ segments }) => segments.length > 0)
      const lines = await Promise.all(filled.toReversed().map(describe))
      const clears = action === 'clear'
      if (clears) await (names.length > 0 ? Promise.all(models.map(removeModel)) : clearCache(cacheDir))
      const title =
        lines.length === 0
          ? `No predictions are cached in ${cacheDir}.`
          : `${clears ? 'Removed from' : 'Cached in'} ${cacheDir}:`
      console.log(logSafe([title, ...lines].map(printable).join('\n')))
    })
}

function named(models: CachedModel[], names: readonly string[]): CachedModel[] {
  if (names.length === 0 || models.length === 0) return models
  const known = [...new Set(models.map(({ name }) => name))]
  const unknown = names.find((name) => !known.includes(name))
  if (unknown === undefined) return models.filter(({ name }) => names.includes(name))
  throw new ModelSpecsError(`No cached model is named ${show(unknown)}. Use one of ${showList(known)}.`)
}

async function describe(model: CachedModel): Promise<string> {
  const { predictions, bytes } = await sizeOf(model)
  const size = bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`
  const lastUsed = model.lastUsed.toISOString().slice(0, 10)
  return `  ${model.identity.slice(0, 8)}  ${model.name}: ${counted(predictions, 'prediction')}, ${size}, last used ${lastUsed}`
}
