import type { Victim } from '../attack.js'
import {
  allSwaps,
  type Changes,
  type EditSpace,
  NO_CHANGES,
  type Slot,
  withChange,
  withoutChanges,
} from '../edit-space.js'
import { blind, longestFirst } from './blind.js'
import { BARRED, type Steps, tryOne } from './search.js'

/** An untried word ranks like one whose only try moved the margin by a fifth. */
const UNTRIED = Math.sqrt(0.2)
/** Even a word that seemed to do nothing gets more tries in the end. */
const LEAST_EFFECT = 0.002
/** While some words are untried, a change must take this share off the margin to be kept. */
const EARLY_GAIN = 0.1
const LATE_GAIN = 0.005
/** A text with more words than this to change is first probed in stretches. */
const MOST_PROBES = 24

/** What the search knows of one word. */
interface Lead {
  slot: Slot
  /** Ranks it until it has been tried. */
  prior: number
  /** The index of its next candidate. */
  next: number
  tries: number
  /** The largest share of the margin by which a candidate moved it, either way. */
  effect: number
  /** Its best candidate that helped and was not kept. */
  spare?: { word: string; gain: number }
}

/**
 * Ranks the words by how much a change moves the model, and spends its queries on the top of that ranking. Every
 * probe is a real candidate on top of the best variant so far, so ranking and attacking are the same work.
 */
export async function* ranked(space: EditSpace, victim: Victim): Steps {
  const { margin } = victim.original
  if (margin === undefined) return yield* blind(space, victim)
  const climb = new Climb(space.maxChanges, margin)
  const leads = yield* firstLeads(space, margin)
  let before: Changes
  do {
    before = climb.best
    yield* sweep(leads, climb)
  } while (climb.best !== before)
  // Scores that never move say no more than labels do.
  if (leads.every(({ effect }) => effect === 0)) return yield* blind(space, victim)
  // So that "exhausted" means at least that no single change fools the model.
  for (const [slot, word] of allSwaps(space.slots)) yield [withChange(NO_CHANGES, slot, word)]
}

async function* firstLeads({ slots, maxChanges }: EditSpace, margin: number): Steps<Lead[]> {
  const priors = new Map<Slot, number>()
  const size = Math.min(Math.ceil(slots.length / MOST_PROBES), maxChanges)
  for (let from = 0; size > 2 && from < slots.length; from += size) {
    const stretch = slots.slice(from, from + size)
    const reached = yield* tryOne(new Map(stretch.map((slot) => [slot, slot.candidate(0)!])))
    if (reached !== BARRED) for (const slot of stretch) priors.set(slot, rankOf(shareOf(margin - reached, margin)))
  }
  return longestFirst(slots).map((slot) => ({ slot, prior: priors.get(slot) ?? UNTRIED, next: 0, tries: 0, effect: 0 }))
}

/** Tries every candidate once, those of the most promising word first. Gives up if the scores never move. */
async function* sweep(leads: readonly Lead[], climb: Climb): Steps {
  for (const lead of leads) lead.next = 0
  const open = new Set(leads)
  while (open.size > 0) {
    const lead = [...open].reduce((a, b) => (promiseOf(b) > promiseOf(a) ? b : a))
    const isEarly = [...open].some(({ tries, prior }) => tries === 0 && prior >= UNTRIED)
    if (leads.every(({ tries, effect }) => tries >= 4 && effect === 0)) return
    const spare = isEarly ? undefined : lead.spare
    const word = spare?.word ?? lead.slot.candidate(lead.next++)
    if (spare) lead.spare = undefined
    if (word === undefined) {
      open.delete(lead)
      continue
    }
    const trial = yield* climb.attempt(lead.slot, word, isEarly ? EARLY_GAIN : LATE_GAIN)
    if (!trial) continue
    if (!spare) lead.tries++
    lead.effect = Math.max(lead.effect, Math.abs(trial.gain))
    if (trial.kept) lead.spare = undefined
    else if (isEarly && trial.gain > (lead.spare?.gain ?? 0)) lead.spare = { word, gain: trial.gain }
  }
}

function promiseOf({ tries, prior, effect }: Lead): number {
  return tries === 0 ? prior : rankOf(effect) / tries
}

function rankOf(effect: number): number {
  return Math.sqrt(Math.min(Math.abs(effect), 1) + LEAST_EFFECT)
}

/** Under a threshold of the user's own, a margin can be 0 or below while the answer is still right. */
function shareOf(gain: number, margin: number): number {
  return gain / Math.max(Math.abs(margin), 1e-6)
}

/** The best variant so far. At the limit of changed words, a new change takes the place of the least useful. */
class Climb {
  best: Changes = NO_CHANGES
  /** What each change of `best` took off the margin. */
  private readonly gains = new Map<Slot, number>()

  constructor(
    private readonly maxChanges: number,
    private margin: number,
  ) {}

  /** `gain` is the share of the margin that the word takes off, compared with leaving its slot unchanged. */
  async *attempt(slot: Slot, word: string, leastGain: number): Steps<{ gain: number; kept: boolean } | undefined> {
    const leaving = this.best.has(slot) ? slot : this.weakestIfFull()
    const changes = withChange(withoutChanges(this.best, leaving ? [leaving] : []), slot, word)
    const reached = yield* tryOne(changes)
    if (reached === BARRED) return undefined
    const without = this.margin + (leaving ? this.gains.get(leaving)! : 0)
    const kept = shareOf(this.margin - reached, this.margin) > (leaving ? 0 : leastGain)
    if (kept) {
      this.best = changes
      this.margin = reached
      this.gains.set(slot, without - reached)
    }
    return { gain: shareOf(without - reached, without), kept }
  }

  private weakestIfFull(): Slot | undefined {
    if (this.best.size < this.maxChanges) return undefined
    return [...this.best.keys()].reduce((a, b) => (this.gains.get(b)! < this.gains.get(a)! ? b : a))
  }
}
