// Writes every practice case. Mixed in, those that the model gets right keep it from unlearning them.
import { writeFileSync } from 'node:fs'
import { plain, practice } from './model-specs/practice.js'

const cases = [...Object.values(practice), plain].flatMap((caseSet) => [...caseSet])
const lines = cases.map(({ input, label, meta }) => `${JSON.stringify({ input, label, template: meta.template })}\n`)
writeFileSync('practice.jsonl', lines.join(''))
