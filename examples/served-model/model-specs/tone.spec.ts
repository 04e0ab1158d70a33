import { describe, expect, test } from 'vitest'
import { fromHttp, perturb, template } from 'vitest-model-specs'

const labels = ['negative', 'positive'] as const
const answersByReplica = new Map<string, number>()

const ray = fromHttp(process.env.RAY_URL!, {
  name: 'Ray Serve',
  labels,
  batchSize: 8,
  concurrency: 8,
  protocol: {
    request: (texts) => ({ texts }),
    response({ replica, scores }: { replica: string; scores: Record<string, number>[] }) {
      answersByReplica.set(replica, (answersByReplica.get(replica) ?? 0) + scores.length)
      return scores.map((row) => ({ scores: row }))
    },
  },
})

const mlserver = fromHttp(process.env.MLSERVER_URL!, {
  name: 'MLServer',
  protocol: 'open-inference',
  labels,
  outputs: ['predict', 'predict_proba'],
})

const praise = template('The {thing} was {degree} {good}.', {
  thing: ['room', 'hotel', 'lobby', 'terrace', 'suite'],
  degree: ['very', 'really', 'so', 'always'],
  good: ['clean', 'quiet', 'lovely', 'spotless', 'comfortable'],
})

for (const model of [ray, mlserver]) {
  describe(model.name, () => {
    test('praise is positive', () => expect(model).mft(praise, { label: 'positive' }))

    test('a complaint never helps', () =>
      expect(model).dir(praise, perturb.append(['The lift was broken.', 'It was noisy.']), {
        label: 'positive',
        direction: 'down',
      }))
  })
}

test('more than one replica answered', () => {
  for (const [replica, count] of answersByReplica) console.log(`Replica ${replica} answered ${count} inputs.`)
  expect(answersByReplica.size).toBeGreaterThan(1)
})
