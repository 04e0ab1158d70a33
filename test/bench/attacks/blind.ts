// Mixes the flips of several runs for a judge who does not know their sources, and then counts the verdicts.
// Usage: npx tsx blind.ts RUN.json...                    prints the numbered flips
//        npx tsx blind.ts --verdicts FILE RUN.json...    counts them
// FILE has a word for each flip: its number, then "v" (valid), "g" (label kept, grammar broken) or "x" (label lost).
import { readFileSync } from 'node:fs'
import { parseArgs } from 'node:util'
import { createRandom } from '../../../src/core/random.js'

interface Flip {
  input: string
  variant: string
  label: string
}

const { values, positionals: runs } = parseArgs({ allowPositionals: true, options: { verdicts: { type: 'string' } } })
const flips = createRandom(0).shuffle(
  runs.flatMap((run) => (JSON.parse(readFileSync(run, 'utf8')).flips as Flip[]).map((flip) => ({ ...flip, run }))),
)

function marked({ input, variant }: Flip): string {
  const [before, after] = [input.split(/\s+/), variant.split(/\s+/)]
  if (before.length !== after.length) return `${input} ⇒ ${variant}`
  return before.map((word, at) => (word === after[at] ? word : `[${word} → ${after[at]}]`)).join(' ')
}

if (values.verdicts === undefined) {
  for (const [index, flip] of flips.entries()) console.log(index, flip.label, marked(flip))
} else {
  const words = readFileSync(values.verdicts, 'utf8').matchAll(/(\d+)([vgx])/g)
  const verdicts = new Map(Array.from(words, ([, index, verdict]) => [Number(index), verdict]))
  if (flips.some((_, index) => !verdicts.has(index)))
    throw new Error(`Give a verdict on each of the ${flips.length} flips.`)
  for (const run of runs) {
    const own = flips.flatMap((flip, index) => (flip.run === run ? verdicts.get(index) : []))
    const count = (kinds: string): number => own.filter((verdict) => kinds.includes(verdict!)).length
    console.log(run, { flips: own.length, labelKept: count('vg'), valid: count('v') })
  }
}
