import { fromPretrained } from 'vitest-model-specs'

export const model = fromPretrained(
  process.env.CHECKPOINT ?? 'distilbert/distilbert-base-uncased-finetuned-sst-2-english',
)
