import { describe, expect, test } from 'vitest'
import { model } from './model.js'
import { practice } from './practice.js'

const sample = Number(process.env.PRACTICE_CASES ?? 1000)

// The failures of this file are exported and trained on.
describe('practised negation', () => {
  for (const [name, cases] of Object.entries(practice)) {
    test(name, () => expect(model).mft(cases, { sample, maxFailureRate: 0.1 }))
  }
})
