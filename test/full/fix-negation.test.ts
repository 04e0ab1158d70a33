import { execFileSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { sharedData } from '../real/shared-data.js'
import { example } from './sources/engines.js'

const checkIn = (run, name) => run.checks.find((check) => check.name.endsWith(name))

// The README's steps on a third of the training rows. That costs more on the look-alikes: see its limits.
test('examples/fix-negation halves unseen negation failures and keeps most of its accuracy', async () => {
  const project = example('fix-negation')
  const env = { DEV_DATA: sharedData('sst2-dev.tsv'), PRACTICE_CASES: '300' }
  await project.vitest([], env)
  project.write({ 'before.json': project.read('.model-specs/run.json') })

  await project.node(['write-practice.js'])
  const mix = ['--mix', 'practice.jsonl', '--mix', sharedData('sst2-train.tsv'), '--labels', '0=NEGATIVE,1=POSITIVE']
  const exported = await project.cli([
    'export',
    '--failures',
    'practice',
    '--output',
    'train.jsonl',
    ...mix,
    '--sample',
    '300',
  ])
  expect(exported.code, exported.output).toBe(0)
  execFileSync(process.env.PYTHON ?? 'python3', ['train.py', 'train.jsonl'], { cwd: project.folder })

  await project.vitest(['unseen.spec'], { ...env, CHECKPOINT: './checkpoint' })
  const compared = await project.cli(['compare', 'before.json', '.model-specs/run.json', '--allow-missing'])
  console.log(exported.output, compared.output)
  expect(compared.output).toContain('in new phrasings and words')

  const runs = [project.json('before.json'), project.json('.model-specs/run.json')]
  const [before, after] = runs.map((run) => checkIn(run, 'in new phrasings and words').failureRate)
  expect(after).toBeLessThanOrEqual(before / 2)
  const [wrongBefore, wrongAfter] = runs.map((run) => checkIn(run, 'on real reviews'))
  expect(wrongBefore).toMatchObject({ total: 872, failed: 872 - 794 })
  expect(wrongAfter.failureRate - wrongBefore.failureRate).toBeLessThanOrEqual(0.015)
})
