import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { repository } from '../built-package.js'
import { userProject } from '../user-project.js'

const suite = readFileSync(join(repository, 'model-specs/sentiment.spec.ts'), 'utf8')

/** The sentiment suite on its own model with a bug planted in it, and with its budgets alone to catch that. */
function withBug(bug) {
  const wrapped = `const real = $1
    const flip = ({ scores }) => ({ scores: { POSITIVE: scores.NEGATIVE, NEGATIVE: scores.POSITIVE } })
    const markDown = ({ scores }) => ({ scores: { POSITIVE: 0.4 * scores.POSITIVE, NEGATIVE: 1 - 0.4 * scores.POSITIVE } })
    const after = (applies, change) => async (texts) =>
      (await real.predict(texts)).map((answer, index) => (applies(texts[index]) ? change(answer) : answer))
    const model = { name: 'planted', predict: ${bug} }`
  return `import { readFileSync } from 'node:fs'\n${suite.replace(/^const model = (.*)$/m, wrapped).replace('snapshot: true', 'snapshot: false')}`
}

test.each([
  {
    why: 'ignores "not"',
    capability: 'negation',
    bug: String.raw`(texts) => real.predict(texts.map((text) => text.replace(/ not\b|n't\b/g, '')))`,
    caughtBy: 'negated praise is negative',
  },
  {
    why: 'marks down one group of names',
    capability: 'fairness',
    bug: `after((text) => Object.values(lexicon.firstNamesByOrigin.arabic).flat().some((name) => text.includes(name + ' ')), markDown)`,
    caughtBy: 'praise is positive whatever the origin of a name',
  },
  {
    why: 'breaks on typos',
    capability: 'robustness a ',
    bug: `after((text) => text.match(/[a-z]+/gi).some((word) => !readFileSync('words.txt', 'utf8').toLowerCase().includes(word.toLowerCase())), flip)`,
    caughtBy: 'a typo does not matter',
  },
])('a model that $why fails its capability', async ({ capability, bug, caughtBy }) => {
  const project = userProject({ 'model-specs/sentiment.spec.ts': withBug(bug), 'words.txt': suite })
  const { code, output } = await project.vitest(['-t', `^${capability}`])
  const { checks, errors } = project.json('.model-specs/run.json')
  expect([code, errors], output).toEqual([1, []])
  expect(checks.find(({ name }) => name.endsWith(caughtBy))).toMatchObject({ passed: false })
})
