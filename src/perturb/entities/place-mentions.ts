import { once, readRows } from '../../cases/lexicon-files.js'
import { type Gazetteer, keyOf, otherPlaces, placeKind, usStates } from './gazetteer.js'
import { notPeople } from './person-cues.js'
import { capitalisedRuns, endsLongerName, isInQuotedTitle, type Run, runText, startsLongerName } from './runs.js'
import { isCapitalised, oneOf, startsSentence, type Token, wordAfter, wordBefore } from './tokens.js'
import {
  instanceKinds,
  isDictionaryWord,
  isEverydayWord,
  isFunctionWord,
  isPreposition,
  isTravel,
} from './vocabulary.js'

export interface PlaceMention {
  run: Run
  /** The same for each name of a place: "NYC" and "New York". */
  id: string
  /** `city`, `country`, `state`, `region`, `continent`, or a word beside the name, such as `Lake`. */
  kind: string
  /** False for a word that may mean something else here: "Turkey", "Charlotte". */
  isSure: boolean
  /** The state or country after a city: "Austin, TX". */
  within?: { run: Run; kind: 'state' | 'code' | 'country' }
}

const aliases = once(
  () => new Map(readRows('entities/place-aliases', ['alias', 'name']).map(({ alias, name }) => [alias, name])),
)

const isLocative = oneOf('in near via into throughout across outside')
const isDirection = oneOf('to from of for at')
/** Where one of these is, a place's name may be its team's. */
const isSportWord = oneOf(`
  season league match matches game games cup championship tournament playoffs goal goals scored beat coach club team
  fan fans`)
const isVisit = oneOf('visit visits visited visiting')

export function findPlaces(tokens: readonly Token[], known: Gazetteer): PlaceMention[] {
  const runs = [...capitalisedRuns(tokens), ...lowerCasePlaces(tokens, known)].sort((a, b) => a[0]!.start - b[0]!.start)
  const isAboutSport = tokens.some(isSportWord)
  const found: PlaceMention[] = []
  for (const [index, whole] of runs.entries()) {
    if (found.at(-1)?.within?.run === whole) continue
    const run = withoutOpener(withFullCountry(whole), known)
    const place =
      addressAt(run, runs[index + 1], known) ??
      placeAt(run, found.at(-1), isAboutSport, known) ??
      featureAt(run) ??
      unknownTownAt(run, known)
    const isRepeat = found.length > 0 && found.at(-1)!.run.at(-1)!.end > run[0]!.start
    const isInName =
      isInQuotedTitle(run) || endsLongerName(run) || (/^ ?&/.test(run.at(-1)!.gapAfter) && startsLongerName(run))
    if (place && !isRepeat && !isInName) found.push(place)
  }
  return found
}

/** A name of two parts, which a run stops short of: "United States of America". */
function withFullCountry(run: Run): Run {
  const link = wordAfter(run.at(-1))
  const end = wordAfter(link)
  if (!link || !end) return run
  const longer = [...run, link, end]
  return /^(United States of America|Trinidad and Tobago|Bosnia and Herzegovina|Antigua and Barbuda)$/.test(
    runText(longer),
  )
    ? longer
    : run
}

function withoutOpener(run: Run, known: Gazetteer): Run {
  const first = run[0]!
  const isOpener = run.length > 1 && startsSentence(first) && /(^visit|^love|^hello|^goodbye|ing|ed)$/.test(first.lower)
  return isOpener && !placeKind(runText(run), known) ? run.slice(1) : run
}

/** "in paris", "to new york": only after a preposition, and only names that can be nothing else. */
function lowerCasePlaces(tokens: readonly Token[], known: Gazetteer): Run[] {
  return tokens.flatMap((token) => {
    if (isCapitalised(token) || isFunctionWord(token) || !isPreposition(wordBefore(token))) return []
    const next = wordAfter(token)
    if (next && known.places.has(`${token.lower} ${next.lower}`) && !isCapitalised(next)) return [[token, next]]
    const isPlace = known.places.has(keyOf(token.text)) && token.text.length > 3 && !isDictionaryWord(token)
    return isPlace && (!next || isFunctionWord(next) || isEverydayWord(next)) && next?.lower !== 'city' ? [[token]] : []
  })
}

const nameOf = (run: Run): string => aliases().get(runText(run)) ?? runText(run)

/** A town and its state or country. The town need not be a known one: "in Tarnville, Ohio". */
function addressAt(run: Run, following: Run | undefined, known: Gazetteer): PlaceMention | undefined {
  const isSplit = run.length > 1 && isStateCode(run.slice(-1))
  const [town, region] = isSplit ? [run.slice(0, -1), run.slice(-1)] : [run, following]
  if (!region || region[0]!.previous !== town.at(-1)) return undefined
  if (!isSplit && !/^ ?, ?$/.test(region[0]!.gapBefore)) return undefined
  const isState = usStates().some(({ name }) => name === runText(region))
  const isCountry = known.places.get(keyOf(nameOf(region))) === 'country'
  const kind = isStateCode(region) ? 'code' : isState ? 'state' : isCountry ? 'country' : undefined
  const townKind = placeKind(nameOf(town), known)
  const before = wordBefore(town[0])
  const isNewTown =
    !townKind && !isSplit && !featureAt(town) && town.length < 3 && /^(in|near|from)$/.test(before?.lower ?? '')
  if (!kind || (townKind !== 'city' && !isNewTown)) return undefined
  return { run: town, id: keyOf(nameOf(town)), kind: 'city', isSure: true, within: { run: region, kind } }
}

function isStateCode(run: Run): boolean {
  return (
    /^D\.?C\.?$/.test(runText(run)) ||
    usStates().some(
      ({ code }) =>
        code === runText(run) ||
        (code === runText(run).toUpperCase() && /^(Ca|Tx|Fl|Ny|Nj|Nc|Az|Ga|Va)$/.test(runText(run))),
    )
  )
}

/** "Lake Erie", "Monroe County": the word that gives the kind stays. */
function featureAt(run: Run): PlaceMention | undefined {
  const kindAt = /^(Lake|Mount)$/.test(run[0]!.text) ? 0 : run.length - 1
  const kind = run[kindAt]!.text
  const name = run.toSpliced(kindAt, 1)
  if (name.length !== 1 || !otherPlaces().some((place) => place.kind === kind)) return undefined
  if (isDictionaryWord(name[0]!) && (kind !== 'County' || startsSentence(name[0]!))) return undefined
  return /^(Rhode|Salt)$/.test(name[0]!.text) ? undefined : { run: name, id: keyOf(runText(run)), kind, isSure: true }
}

/** "the village of Tarnville", "born in Tarnville". */
function unknownTownAt(run: Run, known: Gazetteer): PlaceMention | undefined {
  const before = wordBefore(run[0])
  const cue = `${wordBefore(before)?.text} ${before?.text}`
  const isCued =
    /^((village|town|city|suburb|north|south|east|west) of|(born|died|lives|lived|located|based) in|\S+ near)$/.test(
      cue,
    )
  const isRare = (word: Token) =>
    /\p{Ll}/u.test(word.text) &&
    !isDictionaryWord(word) &&
    !known.otherNames.has(word.lower) &&
    !known.firstNames.has(keyOf(word.text))
  if (
    !isCued ||
    run.length > 2 ||
    !run.every(isRare) ||
    run.at(-1)!.clitic ||
    instanceKinds(keyOf(runText(run))).length > 0
  )
    return undefined
  return { run, id: keyOf(runText(run)), kind: 'city', isSure: true }
}

function placeAt(
  run: Run,
  earlier: PlaceMention | undefined,
  isAboutSport: boolean,
  known: Gazetteer,
): PlaceMention | undefined {
  const [first, name] = [run[0]!, nameOf(run)]
  const kind = placeKind(name, known) ?? (isPartOfPlace(run, known) ? 'region' : undefined)
  const before = wordBefore(first)
  if (!kind || (first.text === 'US' && before?.lower !== 'the') || /^\d+(st|nd|rd|th)$/.test(before?.lower ?? ''))
    return undefined
  const preposition = before?.lower === 'the' ? wordBefore(before) : before
  const isPlaced =
    isLocative(preposition) || isVisit(preposition) || (isDirection(preposition) && isTravel(wordBefore(preposition)))
  const followsPlace = earlier?.isSure === true && [first.previous, before?.previous].includes(earlier.run.at(-1))
  const needsCue = isAboutSport || isAmbiguous(run, known)
  const isSure = !needsCue || (run.at(-1)!.clitic === '' && (isPlaced || followsPlace))
  return { run, id: keyOf(name), kind, isSure }
}

/** "Southern California". */
function isPartOfPlace(run: Run, known: Gazetteer): boolean {
  const whole = known.places.get(keyOf(runText(run.slice(1))))
  return /^((North|South|East|West)(ern)?|Central)$/.test(run[0]!.text) && whole !== undefined && whole !== 'city'
}

function isAmbiguous(run: Run, known: Gazetteer): boolean {
  const [first, key] = [run[0]!, keyOf(runText(run))]
  if (aliases().has(runText(run))) return /^(LA|SF|DC|Holland)$/.test(first.text)
  if (/^(jordan|chad|jersey|guinea|georgia|virginia)$/.test(key)) return true
  if (key === 'turkey') return startsSentence(first)
  if (known.famousPlaces.has(key)) return false
  if (!known.places.has(key) || run.every(isDictionaryWord)) return true
  const isName = known.firstNames.has(keyOf(first.text)) || known.lastNames.has(key) || notPeople().has(key)
  return isName && !/^(san|santa|el)$/.test(first.lower)
}
