import { expectTypeOf } from 'expect-type'
import { expect, test } from 'vitest'
import {
  attack,
  check,
  defineModel,
  fromPretrained,
  groups,
  mapLabels,
  perturb,
  type Result,
  template,
} from 'vitest-model-specs'

const tone = defineModel({ name: 'tone', labels: ['calm', 'angry'], predict: (texts) => texts.map(() => 'calm') })
const cases = template('{name} is here.', { name: ['Ada', 'Bo'] })

test("labels are the model's", () => {
  expectTypeOf(expect(tone).mft(cases, { label: 'calm' })).toEqualTypeOf<Promise<void>>()
  expectTypeOf(check.mft(tone, cases, { label: ['calm'] })).resolves.toExtend<Result>()
  // @ts-expect-error: misspelt
  expect(tone).mft(cases, { label: 'clam' })
  // @ts-expect-error: misspelt
  expect(tone).not.mft(cases, { notLabel: 'clam' })
  // @ts-expect-error: misspelt
  expect(tone).inv(cases, perturb.typos(), { score: 'clam' })
  // @ts-expect-error: misspelt
  expect(tone).dir(cases.vary('name'), { becomes: 'clam' })
  // @ts-expect-error: misspelt
  check.mft(tone, cases, { label: 'clam' })
  // @ts-expect-error: misspelt
  check.dir(tone, cases, perturb.typos(), { label: 'clam', direction: 'up' })
})

test('numbers and booleans stand for their labels', () => {
  const stars = defineModel({ labels: [1, 2], predict: (texts) => texts.map(() => 1) })
  expectTypeOf(stars.labels).toEqualTypeOf<readonly ('1' | '2')[] | undefined>()
  expect(stars).mft(cases, { label: [1, '2'] })
  // @ts-expect-error: not one of them
  expect(stars).mft(cases, { label: 3 })
  expect((text: string) => text.length > 3).mft(cases, { label: true })
})

test('mapLabels gives the new labels', () => {
  const mapped = mapLabels(fromPretrained('folder'), { POSITIVE: 'good', NEGATIVE: 'bad' })
  expectTypeOf(mapped.labels).toEqualTypeOf<readonly ('good' | 'bad')[] | undefined>()
  expectTypeOf(mapLabels(tone, { calm: 'fine' }).labels).toEqualTypeOf<readonly ('fine' | 'angry')[] | undefined>()
})

test('slots are checked', () => {
  // @ts-expect-error: the text has {name}
  template('{name} is here.', { nmae: ['Ada'] })
  // @ts-expect-error: misspelt
  cases.vary('nmae')
})

test('inputs follow the model, into callbacks', () => {
  const same = ([a, b]: [string, string]) => a === b
  expect(same).inv([['a', 'b']], perturb.swapPair())
  expect(same).inv([['a', 'b']], perturb.on(0, perturb.typos()))
  expect(tone).inv(groups([['a', 'b']]))
  expect(tone).inv(cases, (text, random) => `${text.trim()} ${random.int(0, 9)}`)
  expect(tone).adversarial(cases, { attack: attack.deepWordBug() })
  expect(tone).mft(cases, {
    passes: ({ label }, { input }) => expectTypeOf(label).toEqualTypeOf<'calm' | 'angry'>() && input !== '',
  })
  check.mft((text) => text.trim(), ['a'], { label: 'a' })
  // @ts-expect-error: a text is no pair
  expect(same).mft(cases, { label: true })
  // @ts-expect-error: not an option
  expect(tone).mft(cases, { label: 'calm', maxFailRate: 0.1 })
})

test('a checkpoint takes texts and pairs, and the cases say which', () => {
  const checkpoint = fromPretrained('folder')
  expect(checkpoint).inv([{ input: 'a', label: 'x' }], perturb.typos())
  expect(checkpoint).inv(['a', 'b'] as const, (text) => text.trim())
  expect(checkpoint).dir(template(['{a}', 'b'], { a: ['x'] }), perturb.swapPair(), { direction: 'up' })
  expectTypeOf(check.inv(checkpoint, cases, perturb.typos())).resolves.toEqualTypeOf<Result<string>>()
  // @ts-expect-error: typos change a text, not a pair
  expect(checkpoint).inv([['a', 'b']], perturb.typos())
})
