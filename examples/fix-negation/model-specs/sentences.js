import { template } from 'vitest-model-specs'

/**
 * Each text once with words of praise and once with words of blame, so that the way it is phrased tells nothing about
 * its label. `meta.template` is the text, for `--split-by`.
 */
function inBothTones(texts, { praise, blame, thing }, withPraise, withBlame) {
  const [first, ...rest] = texts.map((text) =>
    template(text, { ...praise, thing })
      .label(withPraise)
      .concat(template(text, { ...blame, thing }).label(withBlame))
      .map((testCase) => ({ ...testCase, meta: { ...testCase.meta, template: text } })),
  )
  return first.concat(...rest)
}

/** Texts that mean the opposite of their word. */
export const negated = (texts, words) => inBothTones(texts, words, 'NEGATIVE', 'POSITIVE')

/** Texts that mean what their word does, though they may hold a "not". */
export const affirmed = (texts, words) => inBothTones(texts, words, 'POSITIVE', 'NEGATIVE')
