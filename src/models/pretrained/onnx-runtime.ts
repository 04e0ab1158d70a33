import type { Runtime } from './checkpoint.js'
import type { PretrainedOptions } from './options.js'
import type { Files, Json } from './repository.js'

export async function openOnnxRuntime(files: Files, _config: Json, _options: PretrainedOptions): Promise<Runtime> {
  throw files.missing('has no safetensors weights of BERT, DistilBERT, RoBERTa or XLM-RoBERTa.')
}
