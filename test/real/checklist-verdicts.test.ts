import { expect, test } from 'vitest'
import { verdictOf } from '../checks/scored.js'
import { sharedJsonLines } from './shared-data.js'

test.each(sharedJsonLines('reference/checklist-verdicts.jsonl'))(
  "$kind $options gives CheckList's verdicts",
  async ({ kind, options, labels, cases }) => {
    const answer = (row) => ({ scores: Object.fromEntries(labels.map((label, index) => [label, row[index]])) })
    const ours = await Promise.all(cases.map(({ scores }) => verdictOf(kind, scores.map(answer), options)))
    expect(ours).toHaveLength(100)
    expect(ours).toEqual(cases.map(({ verdict }) => verdict))
  },
)
