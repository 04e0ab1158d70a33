import { show, showList } from '../core/show.js'
import type { Verdict } from './plan.js'
import type { CheckKind } from './result.js'

/** With fewer cases, or more distinct answers, what is seen here may well be chance or free text. */
const LEAST_CASES = 10
const MOST_LABELS = 20

/** Notices when a rate says more about the spec than about the model. */
export class LabelDoubts {
  private cases = 0
  private readonly given = new Set<string>()
  private readonly right = new Set<string>()

  constructor(private readonly kind: CheckKind) {}

  add({ testCase, example: { prediction, variantPrediction, truth } }: Verdict<unknown>): void {
    if (!prediction || prediction.score !== undefined || Math.max(this.given.size, this.right.size) > MOST_LABELS)
      return
    this.cases++
    for (const { label } of [prediction, variantPrediction ?? prediction]) this.given.add(label)
    const right = this.kind === 'mft' ? truth?.label : testCase.label
    if (!Array.isArray(right) || right.length === 1)
      for (const label of [right ?? []].flat()) this.right.add(String(label))
  }

  doubt(model: string): string | undefined {
    const [given, right] = [[...this.given].sort(), [...this.right].sort()]
    if (this.cases < LEAST_CASES || right.length < 2 || Math.max(given.length, right.length) > MOST_LABELS)
      return undefined
    if (this.kind === 'inv' && given.length === 1) {
      return `Model ${show(model)} answered ${show(given[0])} to every input of an inv(), though the cases have ${right.length} labels. A model with one answer passes inv(), so check these cases with mft() too.`
    }
    if (this.kind !== 'mft' || right.some((label) => this.given.has(label))) return undefined
    return `Model ${show(model)} gave only ${showList(given)}, but mft() expects ${showList(right)}. If these are other names for the same labels, rename them with mapLabels().`
  }
}
