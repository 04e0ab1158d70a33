import type { Random } from '../core/random.js'
import { graphemes } from '../core/text.js'

export const LETTER_EDITS = ['swap', 'drop', 'replace', 'insert', 'nearbyKey'] as const

/** `replace` and `insert` use any letter of the word's script; `nearbyKey` replaces a letter with one beside it. */
export type LetterEdit = (typeof LETTER_EDITS)[number]

export interface LetterEditOptions {
  /** Leaves the first and the last letter in their places. */
  inner?: boolean
}

/** QWERTY, ЙЦУКЕН and the Greek layout, row by row. */
const KEYBOARDS = [
  ['qwertyuiop', 'asdfghjkl', 'zxcvbnm'],
  ['йцукенгшщзхъ', 'фывапролджэ', 'ячсмитьбю'],
  [' ςερτυθιοπ', 'ασδφγηξκλ', 'ζχψωβνμ'],
]

const ALPHABETS: readonly (readonly [RegExp, string])[] = [
  [/^\p{Script=Latin}/u, 'abcdefghijklmnopqrstuvwxyz'],
  [/^\p{Script=Cyrillic}/u, 'абвгдежзиклмнопрстуфхцчш'],
  [/^\p{Script=Greek}/u, 'αβγδεζηθικλμνξοπρστυφχψω'],
  [/^\p{Script=Arabic}/u, 'ابتثجحخدذرزسشصضطظعغفقلمنهو'],
  [/^\p{Script=Hebrew}/u, 'אבגדהוזחטיכלמנסעפצקרשת'],
]

/** Whether a grapheme is a letter, with any accents. Some emoji, such as ℹ️, are letters to Unicode. */
function isLetter(grapheme: string | undefined): boolean {
  return grapheme !== undefined && /^(?!\p{Extended_Pictographic})\p{L}/u.test(grapheme)
}

/** Every distinct word that one edit of this kind makes. Digits, apostrophes and emoji stay where they are. */
export function allLetterEdits(word: string, kind: LetterEdit, options: LetterEditOptions = {}): string[] {
  const letters = graphemes(word)
  const edited = placesFor(letters, kind, options).flatMap((at) => editsAt(letters, at, kind))
  return [...new Set(edited)]
}

/** The word after one edit of this kind, or `undefined` if it allows none. */
export function randomLetterEdit(
  word: string,
  kind: LetterEdit,
  random: Random,
  options: LetterEditOptions = {},
): string | undefined {
  const letters = graphemes(word)
  for (const at of random.shuffle(placesFor(letters, kind, options))) {
    const edited = editsAt(letters, at, kind)
    if (edited.length > 0) return random.pick(edited)
  }
  return undefined
}

/** A swap is with the next letter, and an insertion comes after its place. */
function placesFor(letters: readonly string[], kind: LetterEdit, { inner = false }: LetterEditOptions): number[] {
  const places = letters.flatMap((letter, at) => (isLetter(letter) ? [at] : []))
  if (kind === 'drop' && places.length < 2) return []
  if (!inner) return places
  return places.slice(kind === 'insert' ? 0 : 1, kind === 'swap' ? -2 : -1)
}

function editsAt(letters: readonly string[], at: number, kind: LetterEdit): string[] {
  const word = letters.join('')
  return splicesAt(letters, at, kind).flatMap((edited) => {
    const text = edited.join('')
    // In some scripts, two letters that become neighbours would merge into one.
    return text !== word && graphemes(text).length === edited.length ? [text] : []
  })
}

function splicesAt(letters: readonly string[], at: number, kind: LetterEdit): string[][] {
  const letter = letters[at]!
  const next = letters[at + 1]
  switch (kind) {
    case 'swap':
      return isLetter(next) && next!.toLowerCase() !== letter.toLowerCase()
        ? [letters.toSpliced(at, 2, next!, letter)]
        : []
    case 'drop':
      return [letters.toSpliced(at, 1)]
    case 'replace':
      return alphabetFor(letter, letters).map((other) => letters.with(at, inCaseOf(letter, other)))
    case 'nearbyKey':
      return keysBeside(letter).map((other) => letters.with(at, inCaseOf(letter, other)))
    case 'insert': {
      const model = isLetter(next) ? next! : letter
      return alphabetFor(letter, letters).map((other) => letters.toSpliced(at + 1, 0, inCaseOf(model, other)))
    }
  }
}

/** A script with no alphabet here, such as Han or Devanagari, lends the word's own letters. */
function alphabetFor(letter: string, letters: readonly string[]): string[] {
  const known = ALPHABETS.find(([script]) => script.test(letter))
  if (known) return [...known[1]]
  return [...new Set(letters)].filter((other) => isLetter(other) && !ALPHABETS.some(([script]) => script.test(other)))
}

function keysBeside(letter: string): string[] {
  const key = letter.toLowerCase()
  for (const rows of KEYBOARDS) {
    const row = rows.findIndex((keys) => [...keys].includes(key))
    if (row === -1) continue
    const column = rows[row]!.indexOf(key)
    const [above, own, below] = [rows[row - 1], rows[row], rows[row + 1]]
    const around = [above?.[column], above?.[column + 1], own?.[column - 1], own?.[column + 1]]
    return [...around, below?.[column - 1], below?.[column]].filter((other): other is string => isLetter(other))
  }
  return []
}

function inCaseOf(model: string, letter: string): string {
  return /^\p{Lu}/u.test(model) ? letter.toUpperCase() : letter
}
