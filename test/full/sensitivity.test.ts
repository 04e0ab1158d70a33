import { execFileSync } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import { parse } from 'csv-parse/sync'
import { expect, test } from 'vitest'
import { fitPlatt, fitTemperature, withPlatt } from '../../src/stats/calibration.js'
import { spearman } from '../../src/stats/ranks.js'
import { example, pythonOf } from './sources/engines.js'

test('calibration and rank correlation give what scikit-learn and SciPy do', () => {
  const script = fileURLToPath(new URL('sensitivity.py', import.meta.url))
  const { classifiers, rankings } = JSON.parse(execFileSync(pythonOf('sklearn'), [script], { encoding: 'utf8' }))
  expect([classifiers.length, rankings.length]).toEqual([4, 3])
  for (const { probabilities, labels, temperature, platt } of classifiers) {
    expect(fitTemperature(probabilities, labels)).toBeCloseTo(temperature, 5)
    const sigmoids = fitPlatt(probabilities, labels)
    const ours = probabilities.flatMap((row) => withPlatt(row, sigmoids))
    expect(Math.max(...platt.flat().map((theirs, at) => Math.abs(theirs - ours[at])))).toBeLessThan(1e-5)
  }
  for (const { first, second, correlation } of rankings) expect(spearman(first, second)).toBeCloseTo(correlation, 12)
})

test('examples/word-sensitivity finds that XGBoost leans on the weekday, and the transformer does not', async () => {
  const project = example('word-sensitivity')
  const env = { PYTHON: pythonOf('sklearn') }
  expect(await project.node(['write-data.js'])).toMatchObject({ code: 0 })
  execFileSync(env.PYTHON, ['train.py'], { cwd: project.folder })

  const command = /^npx model-specs (sensitivity .*--ranking.*)$/m.exec(
    project.read('README.md').replace(/\\\n\s*/g, ''),
  )
  const { code, output } = await project.cli(command![1].split(' '), env)
  console.log(output)
  expect(code, output).toBe(0)
  expect(output).toMatch(/temperature \d.*Platt scaling.*Rank correlation of B and C/s)
  const [transformer, xgboost] = ['out', 'out_2'].map((name) =>
    Object.fromEntries(
      parse<Record<string, string>>(project.read(`out_dir/${name}.csv`), { columns: true }).map((row) => [
        row.index,
        Number(row.sensitivity_score),
      ]),
    ),
  )
  expect(xgboost.monday).toBeGreaterThan(5 * transformer.monday)
  expect(transformer.wonderful).toBeGreaterThan(5 * transformer.monday)

  const specs = await project.vitest()
  expect(specs.code, specs.output).toBe(0)
})
