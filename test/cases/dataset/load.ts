import { join } from 'node:path'
import { onTestFinished, vi } from 'vitest'
import { dataset } from '../../../src/cases/dataset/dataset.js'
import { tempFolder } from '../../temp-folder.js'

export const named = { input: 'text', label: 'label' }
export const byPosition = { input: 0, label: 1 }

/** The cases of a file with this name and content. */
export async function load(name, content, options?) {
  return [...(await dataset(join(tempFolder({ [name]: content }), name), options))]
}

export async function loadPairs(name, content, options?) {
  return (await load(name, content, options)).map(({ input, label }) => [input, label])
}

/** Collects the warnings of the running test. */
export function captureWarnings() {
  const warnings: string[] = []
  const spy = vi.spyOn(process.stderr, 'write').mockImplementation((text) => warnings.push(String(text)) > 0)
  onTestFinished(() => spy.mockRestore())
  return warnings
}
