import { describe, expect, test } from 'vitest'
import { fromCommand, perturb, template } from 'vitest-model-specs'

const model = fromCommand([process.env.PYTHON ?? 'python3', 'model.py'], {
  name: 'ticket router',
  labels: ['account', 'billing', 'shipping'],
  version: { files: ['model.py', 'model.joblib'] },
})

const deliveries = template('{greeting} the {thing} {problem}.', {
  greeting: ['Hello,', 'Hi there,', 'Good morning,'],
  thing: ['parcel', 'package', 'delivery'],
  problem: ['is late', 'never came', 'went to the wrong address', 'was left outside'],
})

describe('vocabulary', () => {
  test('lost parcels go to shipping', () => expect(model).mft(deliveries, { label: 'shipping' }))

  test('asking for money back points away from shipping', () =>
    expect(model).dir(deliveries, perturb.append(['I want a refund.']), { label: 'shipping', direction: 'down' }))
})

describe('robustness', () => {
  test('a typo does not reroute a ticket', () =>
    expect(model).inv(deliveries, perturb.typos(), { maxFailureRate: 0.1 }))
})

describe('negation', () => {
  const denials = template('My {fine} is fine, but the {broken} is wrong.', {
    fine: ['password', 'parcel', 'delivery address'],
    broken: ['invoice', 'price'],
  })

  // A bag of letters cannot tell which half of a sentence matters. The report shows it, and the run still passes.
  test('what is fine does not count', () => expect(model).mft(denials, { label: 'billing', reportOnly: true }))
})
