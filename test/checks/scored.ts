import { groups } from '../../src/cases/groups.js'
import { check } from '../../src/checks/check.js'

/** The verdict of INV or DIR on one group, in which the model gives these answers: the original's first. */
export async function verdictOf(kind: 'inv' | 'dir', answers: unknown[], options = {}) {
  try {
    const { failed } = await check[kind]((index: number) => answers[index], groups([[...answers.keys()]]), options)
    return failed ? 'fail' : 'pass'
  } catch (error) {
    if (error.message.includes('every case was skipped')) return 'skip'
    throw error
  }
}
