import type { Gender } from '../../cases/lexicon.js'
import { type Gazetteer, keyOf, placeKind } from './gazetteer.js'
import {
  capitalisedRuns,
  endsLongerName,
  isInitial,
  isInQuotedTitle,
  isParticle,
  type Run,
  runText,
  startsLongerName,
} from './runs.js'
import { isCapitalised, oneOf, startsSentence, type Token, wordAfter, wordBefore } from './tokens.js'
import { isDeterminer, isDictionaryWord, isEverydayWord, isFiniteVerb, isTitle, wordSet } from './vocabulary.js'

/** A person's name where a text has it. Titles, initials and particles such as "van" are left out. */
export interface Mention {
  given: Token[]
  family: Token[]
  titleGender?: Gender
}

const institutions = wordSet('institutions')
const notPeople = wordSet('not-people')
const isMaleTitle = oneOf('mr mister sir father brother king prince emperor duke count baron lord uncle grandpa')
const isFemaleTitle = oneOf('mrs ms miss madam dame lady sister queen princess empress duchess aunt auntie grandma')
const takesSurname = oneOf('mr mrs ms miss mx dr doctor prof professor president senator governor judge')
const isSuffix = oneOf('jr sr ii iii iv vi vii viii')
const isPlacePrefix = oneOf('saint st san santa fort port lake mount hurricane')
const isLocative = oneOf('in at near into via')
const isIntroduction = oneOf(`
  named agent attendant supervisor manager rep waiter waitress server friend colleague son daughter brother sister wife
  husband`)

export function findMentions(tokens: readonly Token[], known: Gazetteer): Mention[] {
  const capitalised = capitalisedRuns(tokens).map((run) => mentionIn(run, known))
  const lowerCase = tokens.map((token) => (isCapitalised(token) ? undefined : lowerCaseMention(token, known)))
  const seen = new Set<Token>()
  return [...capitalised, ...lowerCase].filter((mention): mention is Mention => {
    const words = mention ? [...mention.given, ...mention.family] : []
    const isNew = words.length > 0 && !seen.has(words[0]!)
    for (const word of words) seen.add(word)
    return isNew
  })
}

function mentionIn(run: Run, known: Gazetteer): Mention | undefined {
  if (isInQuotedTitle(run) || startsLongerName(run) || placeKind(runText(run), known)) return undefined
  const titleAt = run.findLastIndex((token, index) => index < run.length - 1 && isTitle(token))
  // In "Anna King Smith" the title is a surname.
  const isTitled =
    titleAt >= 0 && !(known.lastNames.has(run[titleAt]!.lower) && known.firstNames.has(run[titleAt - 1]?.lower ?? ''))
  const title = isTitled ? run[titleAt] : undefined
  const name = isTitled ? run.slice(titleAt + 1) : withoutOpener(run, known)
  const words = name.filter((token) => !isInitial(token) && !isSuffix(token) && !isParticle(token))
  if (words.length === 0 || words.length > 3 || !words.every(isCapitalised)) return undefined
  if (words.some((word) => institutions().has(word.lower) || isAcronym(word))) return undefined
  if (!title && (endsLongerName(name) || isThing(name, words.length))) return undefined
  const mention = words.length > 1 ? fullName(words, title, known) : singleName(words[0]!, name, title, known)
  return (
    mention && { ...mention, titleGender: isMaleTitle(title) ? 'male' : isFemaleTitle(title) ? 'female' : undefined }
  )
}

/** Drops a first word whose capital only starts the sentence: "Thanks Anna". */
function withoutOpener(run: Run, known: Gazetteer): Run {
  const first = run[0]!
  if (run.length === 1 || known.firstNames.has(keyOf(first.text)) || isInitial(first)) return run
  const isOpener = startsSentence(first) && (isDictionaryWord(first) || /^(hey|thx|oh)$/.test(first.lower))
  return isOpener && !isPlacePrefix(first) ? run.slice(1) : run
}

/** A word in capitals among words that are not, as in "flew to MIA". */
function isAcronym({ text, previous, next }: Token): boolean {
  const neighbours = `${previous?.text ?? ''}${next?.text ?? ''}`
  return !/\p{Ll}/u.test(text) && (text.length < 3 || (text.length < 4 && /\p{Ll}/u.test(neighbours)))
}

/** "the Mary Rose", "in Elizabeth". "an Emma Watson film" is about a person. */
function isThing(name: Run, wordCount: number): boolean {
  const before = wordBefore(name[0])
  if (isLocative(before)) return name.at(-1)!.clitic === ''
  if (!isDeterminer(before) || before!.lower === 'that' || before!.lower === 'her') return false
  return before!.lower === 'the' || wordCount === 1
}

function fullName(words: Token[], title: Token | undefined, known: Gazetteer): Mention | undefined {
  const [first, last] = [words[0]!, words.at(-1)!]
  const isFirstName = (word: Token) => known.firstNames.has(keyOf(word.text))
  const isSurname = (word: Token) => known.lastNames.has(keyOf(word.text))
  const isPlace = (word: Token) => known.places.has(keyOf(word.text))
  const isOther = (word: Token) => known.otherNames.has(word.lower) && !isSurname(word) && !isFirstName(word)
  const isRare = (word: Token) =>
    !isDictionaryWord(word) && !isPlace(word) && !/\p{Ll}\p{Lu}{2}|['’]\p{Ll}$/u.test(word.text)
  const fitsName = (word: Token) => isSurname(word) || isFirstName(word) || isRare(word)
  if (words.some(isOther) || (notPeople().has(first.lower) && !isSurname(last))) return undefined
  if (!words.slice(1, -1).every(fitsName) || placeKind(runText(words), known)) return undefined
  if (isPlace(first) && !title && (!isSurname(last) || last.gapBefore === '-')) return undefined
  // After a familiar first name, any word with a capital is a surname: "Helen Sparrow".
  const isFamiliar = known.familiarNames.has(keyOf(first.text)) && !isEverydayWord(first) && /\p{Ll}/u.test(last.text)
  const isName = isFirstName(first)
    ? fitsName(last) || isFamiliar
    : isRare(first) && (title ? fitsName(last) : isSurname(last) && !isEverydayWord(last))
  if (!isName) return undefined
  const isDoubleFirstName = words.length === 2 && last.gapBefore === '-' && isFirstName(last)
  const given = words.filter((word) => word === first || (isFirstName(word) && (word !== last || isDoubleFirstName)))
  return { given, family: words.filter((word) => !given.includes(word)) }
}

function singleName(word: Token, name: Run, title: Token | undefined, known: Gazetteer): Mention | undefined {
  if (isTitle(word) || /^\d/.test(wordBefore(name[0])?.text ?? '')) return undefined
  const role = title ? roleAfterTitle(word, title, known) : roleAlone(word, name, known)
  return role && { given: [], family: [], [role]: [word] }
}

type Role = 'given' | 'family' | undefined

function roleAfterTitle(word: Token, title: Token, known: Gazetteer): Role {
  const isSurname = known.lastNames.has(keyOf(word.text))
  if (known.firstNames.has(keyOf(word.text)) && !(isSurname && takesSurname(title))) return 'given'
  return isSurname || (takesSurname(title) && !isEverydayWord(word)) ? 'family' : undefined
}

function roleAlone(word: Token, name: Run, known: Gazetteer): Role {
  const key = keyOf(word.text)
  const [isFirstName, isSurname] = [known.firstNames.has(key), known.lastNames.has(key)]
  const next = wordAfter(name.at(-1))
  if (isFirstName && isIntroduction(wordBefore(word))) return 'given'
  if (notPeople().has(key) || known.otherNames.has(key) || /^\d/.test(next?.text ?? '')) return undefined
  const acts = isFiniteVerb(next) || word.clitic.length > 1
  if (known.places.has(key)) return undefined
  if (isInitial(name[0]!))
    return isSurname || (!isDictionaryWord(word) && runText(name).includes('.')) ? 'family' : undefined
  // The capital of an everyday word says something only inside a sentence: "ask Bill".
  const isInside =
    wordBefore(word) !== undefined && /^\p{Ll}|^I$/u.test(word.previous!.text) && /\p{Ll}/u.test(word.text)
  if (known.familiarNames.has(key)) return !isEverydayWord(word) || isInside || acts ? 'given' : undefined
  if (isEverydayWord(word)) return isFirstName && isInside && (acts || isAddressed(word)) ? 'given' : undefined
  if (placeKind(key, known) || (isDictionaryWord(word) && !acts && !isAddressed(word))) return undefined
  if (isSurname) return acts ? 'family' : undefined
  return isFirstName ? 'given' : undefined
}

/** "thanks Mark", "spoke to Bill". */
function isAddressed(word: Token): boolean {
  const before = wordBefore(word)
  return /(^| )(thanks|thank you|hi|dear|met|(spoke|speak|talk|talked|thanks) (to|with))$/.test(
    `${wordBefore(before)?.lower} ${before?.lower}`,
  )
}

/** "thanks anna", "john smith": only names that can be nothing else. */
function lowerCaseMention(token: Token, known: Gazetteer): Mention | undefined {
  const key = keyOf(token.text)
  if (!known.familiarNames.has(key) || key.length < 4 || notPeople().has(key) || known.places.has(key)) return undefined
  if (isThing([token], 1) || /[-/]$/.test(token.gapBefore) || isPlacePrefix(token.previous)) return undefined
  const next = wordAfter(token)
  const isListed =
    next !== undefined && (known.lastNames.has(keyOf(next.text)) || known.firstNames.has(keyOf(next.text)))
  if (isListed && !isEverydayWord(next)) return isEverydayWord(token) ? undefined : { given: [token], family: [next] }
  const mayBeSurname = next !== undefined && !isFiniteVerb(next) && !isDictionaryWord(next)
  return isDictionaryWord(token) || mayBeSurname ? undefined : { given: [token], family: [] }
}
