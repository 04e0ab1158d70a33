// Where the time of sensitivity() goes, at its default settings, and what a rerun asks of the models.
// Usage: tsx test/bench/sensitivity.ts [--words great,the] [--output-dir a folder without a cache, to keep one]
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { defaultContext, withContext } from '../../src/core/context.js'
import { dataset, fromPretrained, sensitivity } from '../../src/index.js'
import { sharedData } from '../real/shared-data.js'

const { values } = parseArgs({
  options: { words: { type: 'string', default: 'great,excellent,the,of' }, 'output-dir': { type: 'string' } },
})
const folder = values['output-dir'] ?? mkdtempSync(join(tmpdir(), 'sensitivity-'))

async function measure(name: string) {
  let [batches, running, since, inModels] = [0, 0, 0, 0]
  function onBatch(batch: Promise<unknown>) {
    batches++
    if (running++ === 0) since = performance.now()
    const end = () => (inModels += --running === 0 ? performance.now() - since : 0)
    batch.then(end, end)
  }
  const [started, cpu] = [performance.now(), process.cpuUsage()]
  const rows = await withContext({ ...defaultContext(folder), onBatch }, async () => {
    const model = fromPretrained('distilbert/distilbert-base-uncased-finetuned-sst-2-english')
    const reviews = await dataset(sharedData('star-reviews.csv'), { input: 'text' })
    return sensitivity(model, reviews, { words: values.words.split(',') })
  })
  const total = performance.now() - started
  const { user, system } = process.cpuUsage(cpu)
  const times = [total / 1e3, (user + system) / 1e6].map((seconds) => `${seconds.toFixed(1)} s`)
  console.log(`| ${name} | ${times.join(' | ')} | ${((100 * inModels) / total).toFixed(1)}% | ${batches} |`)
  return rows
}

console.log('| run | time | CPU time | inside the models | batches asked |\n| --- | --- | --- | --- | --- |')
await measure('first')
console.table(await measure('again'))
if (!values['output-dir']) rmSync(folder, { recursive: true })
