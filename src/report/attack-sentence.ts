import type { AttackSummary, Result } from '../checks/result.js'
import { counted, percent, printable } from '../core/show.js'

type Attacked = Pick<Result, 'attack' | 'failed'>

/** What an adversarial check's attack achieved, at what cost and within which limits. Empty for other checks. */
export function attackSentence(result: Attacked): string {
  return printable(attackSentences(result).join(' '))
}

/** The same, one by one and not yet escaped. */
export function attackSentences({ attack, failed }: Attacked): string[] {
  if (!attack) return []
  const { name, originalAccuracy, accuracyUnderAttack, meanQueries, wordsChanged, constraints } = attack
  const accuracy = `accuracy ${percent(originalAccuracy)} → ${percent(accuracyUnderAttack)}`
  const changed = failed > 0 ? `, ${percent(wordsChanged)} of words changed` : ''
  const sentences = [
    `${name}: ${accuracy}, ${meanQueries.toFixed(1)} queries a case${changed}.`,
    survivors(attack),
    ...Object.entries(attack.triggers ?? {}).map(([label, words]) => `Trigger against ${label}: "${words}".`),
    constraints.length > 0 ? `Constraints: ${constraints.join('; ')}.` : '',
  ]
  return sentences.filter(Boolean)
}

function survivors({ outOfQueries, exhausted, maxQueries }: AttackSummary): string {
  const ends = [
    outOfQueries > 0 &&
      `the budget of ${counted(maxQueries, 'query', 'queries')} ran out on ${counted(outOfQueries, 'case')}`,
    exhausted > 0 && `the search was exhausted on ${counted(exhausted, 'case')}`,
  ].filter(Boolean)
  return ends.length > 0 ? `Not fooled: ${ends.join(', and ')}.` : ''
}
