// Writes made-up hotel reviews to data/, with a flaw that real data often has: most Monday guests complain.
import { mkdirSync, writeFileSync } from 'node:fs'
import { template } from 'vitest-model-specs'

const good = ['wonderful', 'clean', 'lovely', 'excellent', 'comfortable', 'pleasant', 'great', 'charming']
const bad = ['terrible', 'dirty', 'awful', 'noisy', 'shabby', 'unpleasant', 'horrible', 'disappointing']
const otherDays = ['Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday']

const phrasings = [
  '{who} {came} on {day}, and the {thing} was {opinion}.',
  'The {thing} was {opinion} when {who} {came} on {day}.',
]

function reviews(label, opinion, day, count) {
  const slots = {
    who: ['we', 'I', 'my parents', 'our team', 'my sister'],
    came: ['arrived', 'came', 'checked in', 'visited'],
    thing: ['room', 'lobby', 'bathroom', 'restaurant', 'pool', 'garden'],
    opinion,
    day,
  }
  const cases = phrasings.flatMap((phrasing) => [...template(phrasing, slots).sample(count / 2)])
  return cases.map(({ input }) => ({ text: input[0].toUpperCase() + input.slice(1), label }))
}

const not = (words) => words.map((word) => `not ${word}`)
const rows = [
  ...reviews(1, good, otherDays, 660),
  ...reviews(1, not(bad), otherDays, 100),
  ...reviews(1, good, ['Monday'], 40),
  ...reviews(0, bad, ['Monday'], 500),
  ...reviews(0, not(good), ['Monday'], 100),
  ...reviews(0, [...bad, ...not(good)], otherDays, 200),
]

// Of every 16 rows, 2 are for validation and 5 for testing. One label in 19 is wrong, as when a guest misclicks.
const splitOf = (index) => (index % 16 < 2 ? 'val' : index % 16 < 7 ? 'test' : 'train')
const lines = rows.map(({ text, label }, index) => `"${text}",${index % 19 === 0 ? 1 - label : label}\n`)
mkdirSync('data', { recursive: true })
for (const split of ['train', 'val', 'test']) {
  writeFileSync(`data/${split}.csv`, `text,labels\n${lines.filter((_, index) => splitOf(index) === split).join('')}`)
}
