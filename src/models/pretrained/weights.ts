import { isRecord } from '../../core/json.js'
import { readSafetensors, type StoredTensor } from '../encoder/safetensors.js'
import type { Files } from './repository.js'

const WHOLE = 'model.safetensors'
const INDEX = 'model.safetensors.index.json'

export async function hasSafetensors({ repository }: Files): Promise<boolean> {
  return (await repository.has(WHOLE)) || repository.has(INDEX)
}

/** The tensors of the one file, or of all its shards. */
export async function readWeights(files: Files): Promise<Map<string, StoredTensor>> {
  const whole = await files.find(WHOLE)
  if (whole) return readSafetensors(whole)

  const shardOf = (await files.object(INDEX))?.weight_map
  if (!isRecord(shardOf)) throw files.damaged(INDEX, 'has no weight_map')
  const tensors = new Map<string, StoredTensor>()
  for (const shard of new Set(Object.values(shardOf).map(String))) {
    const path = await files.find(shard)
    if (!path) throw files.missing(`lacks ${JSON.stringify(shard)}, which ${INDEX} lists. Copy all the shards.`)
    for (const [name, tensor] of await readSafetensors(path)) tensors.set(name, tensor)
  }
  return tensors
}
