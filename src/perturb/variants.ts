import { ModelSpecsError } from '../core/errors.js'
import { hash32 } from '../core/hash.js'
import { canonicalJson, compareText } from '../core/json.js'
import { createRandom } from '../core/random.js'
import { show } from '../core/show.js'
import { type Perturbation, variantList } from './perturbation.js'

const TRIES_PER_VARIANT = 3

/** Up to `count` distinct variants that differ from the input. They depend on the seed and the input alone. */
export async function makeVariants<I>(
  input: I,
  perturbation: Perturbation<I>,
  count: number,
  seed: number,
): Promise<I[]> {
  const original = canonicalJson(input)
  const found = new Map<string, I>()
  for (let attempt = 0; attempt < count * TRIES_PER_VARIANT && found.size < count; attempt++) {
    const key = `${attempt}:${original}`
    const random = createRandom(seed, key)
    // A copy, since a perturbation that edits a pair or an object in place must not change the original.
    const returned = await perturbation(typeof input === 'object' ? structuredClone(input) : input, random)
    for (const variant of variantList(input, returned)) {
      if (typeof variant === 'function') {
        throw new ModelSpecsError(
          'The perturbation returned a function. If you passed a factory, call it, as in perturb.letterCase().',
        )
      }
      if (typeof variant !== typeof input || (variant === null && input !== null)) {
        throw new ModelSpecsError(
          `The perturbation turned ${show(input)} into ${show(variant)}. Return a variant of the same kind, a list of them, or undefined.`,
        )
      }
      found.set(canonicalJson(variant), variant)
    }
    found.delete(original)
    const drewNothing = random.next() === createRandom(seed, key).next()
    if (drewNothing) break
  }
  return chooseVariants(found, count, `${seed}:${original}`)
}

/** At most `count` of the variants, given by their JSON. Choosing by hash keeps most choices when a list gains one. */
export function chooseVariants<T>(variants: ReadonlyMap<string, T>, count: number, key: string): T[] {
  if (variants.size <= count) return [...variants.values()]
  const salt = hash32(key)
  return [...variants]
    .map(([json, variant]) => ({ json, variant, rank: hash32(json, salt) }))
    .sort((a, b) => a.rank - b.rank || compareText(a.json, b.json))
    .slice(0, count)
    .map(({ variant }) => variant)
}
