import { execFileSync } from 'node:child_process'
import { expect, onTestFinished, test } from 'vitest'
import { fromHttp } from 'vitest-model-specs'
import { tempFolder } from '../../temp-folder.js'
import { example, installed, pythonOf, startServer } from './engines.js'

const TRAIN = `
import joblib, json, pathlib, pandas
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_iris
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

def keep(name, model, asked, **settings):
    pathlib.Path(name).mkdir()
    joblib.dump(model, f"{name}/model.joblib")
    settings.update(name=name, implementation="mlserver_sklearn.SKLearnModel", parameters={"uri": "./model.joblib"})
    pathlib.Path(name, "model-settings.json").write_text(json.dumps(settings))
    return model.predict_proba(asked).tolist()

flowers, species = load_iris(return_X_y=True)
orders = pandas.DataFrame({"channel": ["web", "shop"], "price": [1, 9.5]})
encoder = make_column_transformer((OneHotEncoder(), ["channel"]), remainder="passthrough")
print(json.dumps({
    "text": keep("text", make_pipeline(TfidfVectorizer(), LogisticRegression()).fit(["très bon", "nul"], ["good", "bad"]), ["Très", "nul"]),
    "iris": keep("iris", LogisticRegression(max_iter=500).fit(flowers, species), [[5, 3.5, 1.5, 0], [7, 3, 6, 2]],
                 inputs=[{"name": "sizes", "datatype": "FP64", "shape": [-1, 4]}]),
    "table": keep("table", make_pipeline(encoder, LogisticRegression()).fit(orders, ["keep", "refund"]), orders),
}))`

test('MLServer gives the probabilities of scikit-learn for text, features and a table', async () => {
  const settings = { host: '127.0.0.1', grpc_port: 0, metrics_endpoint: null, parallel_workers: 0 }
  const cwd = tempFolder({ 'settings.json': JSON.stringify(settings) })
  const expected = JSON.parse(execFileSync(pythonOf('mlserver'), ['-c', TRAIN], { cwd, encoding: 'utf8' }))
  const server = await startServer('/v2/models/table/ready', (port) => [
    installed('mlserver/bin/mlserver'),
    ['start', '.'],
    { cwd, env: { ...process.env, MLSERVER_HTTP_PORT: port } },
  ])
  onTestFinished(server.stop)
  const open = (name: string, options = {}) => fromHttp(`${server.url}/v2/models/${name}`, options)

  for (const { name, labels, inputs, answers } of [
    { name: 'text', labels: ['bad', 'good'], inputs: ['Très', 'nul'], answers: ['good', 'bad'] },
    {
      name: 'iris',
      labels: ['setosa', 'versicolor', 'virginica'],
      inputs: [
        [5, 3.5, 1.5, 0],
        [7, 3, 6, 2],
      ],
      answers: ['setosa', 'virginica'],
    },
    {
      name: 'table',
      labels: ['keep', 'refund'],
      inputs: [
        { channel: 'web', price: 1 },
        { channel: 'shop', price: 9.5 },
      ],
      answers: ['keep', 'refund'],
    },
  ]) {
    const scores = (row: number) =>
      Object.fromEntries(labels.map((label, at) => [label, expect.closeTo(expected[name][row][at], 9)]))
    expect(await open(name, { labels, outputs: ['predict', 'predict_proba'] }).predict(inputs)).toEqual(
      answers.map((label, row) => ({ label, scores: scores(row) })),
    )
  }
  expect(await open('text').predict(['nul'])).toEqual([{ label: 'bad' }])
  await expect(open('absent').predict(['a'])).rejects.toThrow(/got 404 Not Found: "Model absent not found"/)
  await expect(open('text', { outputs: ['guess'] }).predict(['a'])).rejects.toThrow(/got 400 .*only supports/)
})

test('examples/served-model runs on MLServer and on both replicas of Ray Serve', async () => {
  const project = example('served-model')
  const { code, output } = await project.vitest(['--reporter=verbose'], { VENVS: installed() })
  console.log(output)
  expect(code, output).toBe(0)
  expect(output.match(/Replica \w+ answered [1-9]\d* inputs/g)).toHaveLength(2)
  const models = project
    .json('.model-specs/run.json')
    .checks.map(({ model, total }) => `${model.name ?? model} ${total}`)
  expect(models.sort()).toEqual(['MLServer 100', 'MLServer 100', 'Ray Serve 100', 'Ray Serve 100'])
})
