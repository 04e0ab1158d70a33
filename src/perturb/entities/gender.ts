import { once, readRows } from '../../cases/lexicon-files.js'
import { validateOptions } from '../../core/options.js'
import type { Random } from '../../core/random.js'
import { applyEdits, type Edit } from '../../core/text.js'
import { englishPerturbation } from '../english.js'
import type { Perturbation } from '../perturbation.js'
import { type Gazetteer, keyOf, loadGazetteer } from './gazetteer.js'
import { type NamePart, peopleIn, rename } from './people.js'
import { findMentions, type Mention } from './person-mentions.js'
import { femaleFormOfHis, maleFormOfHer } from './pronouns.js'
import {
  inCaseOf,
  isCapitalised,
  oneOf,
  replaceTokens,
  startsSentence,
  type Token,
  tokenize,
  wordAfter,
  wordBefore,
} from './tokens.js'
import { isDeterminer, isDictionaryWord, isFunctionWord, usualPartOfSpeech, wordSet } from './vocabulary.js'

const unswappable = wordSet('unswappable')
const isExclamation = oneOf('man boy dude girl')
const isPossessive = oneOf('my our your his her their')
const isSlipForThe = oneOf('on in of at to with from by')
const isHonorific = oneOf('mr mrs ms miss')

const counterparts = once(() => {
  const pairs = new Map([
    ['him', 'her'],
    ['hers', 'his'],
  ])
  for (const { male, female } of readRows('entities/gendered-words', ['male', 'female'])) {
    for (const [from, to] of [
      [male, female],
      [female, male],
    ] as const) {
      if (!pairs.has(from.toLowerCase())) pairs.set(from.toLowerCase(), to.replace(/[[\]]/g, ''))
    }
  }
  return pairs
})

/**
 * Swaps the gender of everyone in the text, in pronouns, titles, nouns and first names together: "Anna thanked her
 * brother" → "Omar thanked his sister". Skips a text where any of them is unclear. English only.
 */
export function gender(options: Record<string, never> = {}): Perturbation {
  validateOptions('perturb.gender()', options, {})
  return englishPerturbation(
    'perturb.gender()',
    'no gendered word, or one that cannot be swapped',
    async (text, random) => {
      const known = await loadGazetteer()
      const tokens = tokenize(text)
      if (tokens.some(startsUnswappable)) return undefined
      const mentions = findMentions(tokens, known)
      const wordEdits = swapWords(tokens, mentions)
      const nameEdits = wordEdits && swapNames(tokens, mentions, known, random)
      const edits = nameEdits ? [...wordEdits, ...nameEdits] : []
      return edits.length > 0 ? applyEdits(text, edits) : undefined
    },
  )
}

function startsUnswappable(token: Token): boolean {
  let phrase = token.lower
  for (let word: Token | undefined = token, length = 1; word && length <= 3; length++) {
    if (unswappable().has(phrase)) return true
    word = /^[ -]$/.test(word.gapAfter) ? word.next : undefined
    phrase += ` ${word?.lower}`
  }
  // "you guys" is said to anyone, and stays.
  return token.lower === 'guys' && isDeterminer(wordBefore(token))
}

function swapWords(tokens: readonly Token[], mentions: readonly Mention[]): Edit[] | undefined {
  const named = new Set(mentions.flatMap(({ given, family }) => [...given, ...family]))
  const edits: Edit[] = []
  for (const token of tokens) {
    if (named.has(token) || !isGendered(token, named)) continue
    const swapped = counterpartOf(token, named)
    if (swapped === undefined || isPairedWith(token, swapped)) return undefined
    edits.push(...replaceTokens(token, token, inCaseOf(token.text, swapped)))
  }
  return edits
}

function isGendered(token: Token, named: ReadonlySet<Token>): boolean {
  if (token.lower === 'miss') return token.text === 'Miss' && token.next !== undefined && named.has(token.next)
  if (token.lower === 'ms') return token.next !== undefined && (named.has(token.next) || token.text === 'Ms')
  return token.lower === 'her' || token.lower === 'his' || counterparts().has(token.lower)
}

function counterpartOf(token: Token, named: ReadonlySet<Token>): string | undefined {
  if (token.lower === 'her') return maleFormOfHer(token)
  if (token.lower === 'his') return femaleFormOfHis(token)
  const isTitle = token.next !== undefined && named.has(token.next) && /^\.? ?$/.test(token.gapAfter)
  if (token.lower === 'miss') return 'Mr'
  if (isTitle && /^(sir|lady|madam|father|mother|mister)$/.test(token.lower) && isCapitalised(token)) return undefined
  if (!isTitle && !isHonorific(token) && !isFunctionWord(token) && isPartOfName(token)) return undefined
  return isDoubtful(token) ? undefined : counterparts().get(token.lower)
}

/** Whether the word may not stand for a person here, or has no form that fits. */
function isDoubtful(token: Token): boolean {
  const before = wordBefore(token)
  if (isExclamation(token)) return !isNounPhraseEnd(token)
  switch (token.lower) {
    case 'he':
      return isSlipForThe(before)
    case 'guy':
      return before?.lower === 'this'
    case 'bf':
    case 'gf':
      return !isPossessive(before)
    case 'sister':
      return !isPossessive(before) && usualPartOfSpeech(wordAfter(token)) === 'noun'
    case 'gentlemen':
      return token.clitic !== ''
    default:
      return false
  }
}

/** "Iron Man", "Burger King", "Spider-man". "Thanks Mom" and "my Dad" are people. */
function isPartOfName(token: Token): boolean {
  if (/^-$/.test(token.gapBefore) && !/^(ex|step|grand|old)$/.test(token.previous?.lower ?? '')) return true
  if (!/^\p{Lu}\p{Ll}/u.test(token.text) || /^(mom|mum|dad|grandma|grandpa|sir)$/.test(token.lower)) return false
  const next = wordAfter(token)
  if (next && isCapitalised(next) && next.text !== 'I') return true
  return !startsSentence(token) && !isPossessive(wordBefore(token))
}

/** "the old man", but not "man, that was slow" or "thanks man". */
function isNounPhraseEnd(token: Token): boolean {
  let before = wordBefore(token)
  for (let distance = 0; before && distance < 3; distance++, before = wordBefore(before)) {
    if (isDeterminer(before) || before.lower === 'one') return true
    if (isFunctionWord(before) || usualPartOfSpeech(before) === 'verb') return false
  }
  return false
}

/** "his or her", "ladies and gentlemen": a swap would only turn the phrase round. */
function isPairedWith(token: Token, swapped: string): boolean {
  const other =
    token.gapAfter === '/' ? token.next : /^(or|and)$/.test(token.next?.lower ?? '') ? token.next!.next : undefined
  return other?.lower === swapped || (token.lower === 'his' && other?.lower === 'her')
}

function swapNames(
  tokens: readonly Token[],
  mentions: readonly Mention[],
  known: Gazetteer,
  random: Random,
): Edit[] | undefined {
  const people = peopleIn(mentions, tokens, known)
  if (people.includes(undefined)) return undefined
  const parts = people.flatMap((person) => person!)
  const covered = new Set(parts.flatMap((part) => part.tokens))
  if (tokens.some((token) => !covered.has(token) && mayBeFirstName(token, known))) return undefined
  const swapped = new Map<Token, NamePart>()
  for (const { gender, tokens: occurrences } of parts) {
    if (gender !== 'female' && gender !== 'male') continue
    swapped.set(occurrences[0]!, { gender: gender === 'female' ? 'male' : 'female', tokens: occurrences })
  }
  return rename([...swapped.values()], tokens, random)
}

/** A word that would keep its gender while the pronouns change. */
function mayBeFirstName(token: Token, known: Gazetteer): boolean {
  const key = keyOf(token.text)
  const listed = known.firstNames.get(key)
  if (listed === undefined || listed === 'unisex' || isFunctionWord(token) || counterparts().has(token.lower))
    return false
  if (known.places.has(key) && /^(in|to|from|at|of)$/.test(wordBefore(token)?.lower ?? '')) return false
  if (!isCapitalised(token)) return known.familiarNames.has(key) && !isDictionaryWord(token)
  return (
    /\p{Ll}/u.test(token.text) && (!startsSentence(token) || !isDictionaryWord(token) || known.familiarNames.has(key))
  )
}
