import { readFileSync } from 'node:fs'
import { diffArrays } from 'diff'
import { sharedData } from './shared-data.js'

function sentencesOf(conll) {
  return conll
    .split(/\n\s*\n/)
    .filter((block) => block.trim() !== '')
    .map((block) => {
      const rows = block
        .trim()
        .split('\n')
        .map((line) => line.split(/[ \t]/))
      const words = rows.map(([word]) => word)
      const kinds = rows.map(([, tag]) => (/-per/i.test(tag) ? 'person' : /-loc/i.test(tag) ? 'place' : undefined))
      return { text: words.join(' '), words, kinds }
    })
}

/** Sentences with gold entities. The rules were developed on the parts named `dev` alone. */
export function goldSets() {
  const read = (name) => readFileSync(sharedData(`entities/${name}.conll`), 'utf8')
  const articles = read('wikigold')
    .split(/^-DOCSTART-.*$/m)
    .filter((article) => article.trim() !== '')
  const third = Math.ceil(articles.length / 3)
  return {
    'WikiGold dev': articles.slice(0, third).flatMap(sentencesOf),
    'WikiGold held-out': articles.slice(third).flatMap(sentencesOf),
    'WNUT dev': sentencesOf(read('wnut17-dev')),
    'WNUT held-out': sentencesOf(read('wnut17-test')),
  }
}

/** The runs of words that a variant replaced, as lists of positions. A country's "the" is no part of its span. */
function replacedSpans(words, variant) {
  const spans = []
  let position = 0
  for (const { count, added, removed } of diffArrays(words, variant.split(' '))) {
    if (added) continue
    const span = Array.from({ length: count }, (_, index) => position + index)
    if (removed) spans.push(span.filter((index) => !/^(an?|the)$/i.test(words[index])))
    position += count
  }
  return spans.filter((span) => span.length > 0)
}

/**
 * `precision`: the share of distinct replaced spans that lie wholly within gold entities of this kind.
 * `coverage`: the share of sentences with such an entity that got a variant.
 */
export async function scoreOnGold(sentences, kind, variantsOf) {
  const counts = { spans: 0, right: 0, withEntity: 0, changed: 0 }
  const wrong = []
  for (const { text, words, kinds } of sentences) {
    const variants = await variantsOf(text)
    const spans = new Map(variants.flatMap((variant) => replacedSpans(words, variant)).map((span) => [span[0], span]))
    for (const span of spans.values()) {
      counts.spans++
      if (span.every((index) => kinds[index] === kind)) counts.right++
      else
        wrong.push(
          words
            .map((word, index) => (span.includes(index) ? `[${word}]` : word))
            .slice(Math.max(0, span[0] - 6), span[0] + 8)
            .join(' '),
        )
    }
    if (!kinds.includes(kind)) continue
    counts.withEntity++
    if (variants.length > 0) counts.changed++
  }
  return { ...counts, wrong, precision: counts.right / counts.spans, coverage: counts.changed / counts.withEntity }
}
