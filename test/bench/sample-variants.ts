// Prints a seeded sample of a perturbation's variants of real tweets and reviews, to be read and judged.
//   npx tsx test/bench/sample-variants.ts NAME [--split dev|held-out] [--count 100] [--seed 0]
//     [--module src/perturb/index.ts] [--args '[{ "count": 2 }]'] [--context 60] [--skip 500,500,0,500]
// A text's split depends on its content alone. Develop on `dev`; judge on `held-out`. After a fix, get a fresh sample
// with the same seed and --skip, the number of texts to pass over in each source.
import { readFileSync } from 'node:fs'
import { pathToFileURL } from 'node:url'
import { parseArgs } from 'node:util'
import { parse } from 'csv-parse/sync'
import { diffWordsWithSpace } from 'diff'
import { hash32 } from '../../src/core/hash.js'
import { createRandom } from '../../src/core/random.js'
import { printable } from '../../src/core/show.js'
import { skipReasonOf } from '../../src/perturb/perturbation.js'
import { makeVariants } from '../../src/perturb/variants.js'
import { sharedData } from '../real/shared-data.js'

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    split: { type: 'string', default: 'dev' },
    count: { type: 'string', default: '100' },
    seed: { type: 'string', default: '0' },
    module: { type: 'string', default: 'src/perturb/index.ts' },
    args: { type: 'string', default: '[]' },
    context: { type: 'string', default: '60' },
    skip: { type: 'string', default: '' },
  },
})
const [name] = positionals
const [seed, count, context] = [options.seed, options.count, options.context].map(Number)
if (!['dev', 'held-out'].includes(options.split)) throw new Error('--split is dev or held-out.')

const exported = await import(pathToFileURL(options.module).href)
const factory = exported.perturb?.[name] ?? exported[name]
if (!factory) throw new Error(`${options.module} exports no perturbation named ${name}.`)
const perturbation = factory(...JSON.parse(options.args))

const read = (path) => readFileSync(sharedData(path), 'utf8')
const column = (path) => parse(read(path), { columns: true }).map((row) => row.text)
const sentences = (site) => read(`uci-sentences/${site}_labelled.txt`).match(/^[^\t\n]+(?=\t)/gm)
const wnut = (part) =>
  read(`entities/wnut17-${part}.conll`)
    .split(/\n\s*\n/)
    .map((rows) => rows.match(/^[^\t\n]+/gm)?.join(' '))
// `upTo` is the share of the sample that is filled after this source: the next makes up for one that falls short.
const sources = [
  { source: 'whole reviews', upTo: 0.2, texts: column('star-reviews.csv') },
  { source: 'tweets', upTo: 0.7, texts: column('airline-tweets.csv') },
  { source: 'social-media sentences', upTo: 0.7, texts: ['dev', 'test'].flatMap(wnut) },
  { source: 'review sentences', upTo: 1, texts: ['amazon_cells', 'imdb', 'yelp'].flatMap(sentences) },
]

function marked(text, variant) {
  const parts = diffWordsWithSpace(text, variant).map(({ value, added, removed }) => {
    if (added || removed) return added ? `{+${value}+}` : `[-${value}-]`
    return value.length > 2 * context + 20 ? `${value.slice(0, context)} … ${value.slice(-context)}` : value
  })
  return printable(parts.join(''))
}

let shown = 0
const summary = []
for (const [position, { source, upTo, texts }] of sources.entries()) {
  const inSplit = [...new Set(texts)].filter((text) => text && hash32(text) % 2 === (options.split === 'dev' ? 0 : 1))
  const wanted = Math.round(upTo * count)
  const skips = new Map()
  let tried = 0
  for (const text of createRandom(seed, source)
    .shuffle(inSplit)
    .slice(Number(options.skip.split(',')[position] ?? 0))) {
    if (shown >= wanted && tried >= 500) break
    tried++
    const [variant] = await makeVariants(text, perturbation, 1, seed)
    if (variant === undefined) {
      const reason = skipReasonOf(perturbation, text)
      skips.set(reason, (skips.get(reason) ?? 0) + 1)
    } else if (shown < wanted) console.log(`${++shown}. ${marked(text, variant)}`)
  }
  const changed = [...skips.values()].reduce((left, skipped) => left - skipped, tried)
  const reasons = [...skips].map(([reason, skipped]) => `; ${skipped} ${reason}`).join('')
  summary.push(
    `${source}: ${changed} of ${tried} got a variant (${((100 * changed) / (tried || 1)).toFixed(1)}%)${reasons}`,
  )
}
console.log(`\n${summary.join('\n')}`)
