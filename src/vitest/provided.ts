import { portablePath } from '../core/files.js'
import type { ModelSpecsOptions } from './options.js'

export const PROVIDED = 'vitest-model-specs'

/** What the plugin hands to the workers and the reporter. */
export interface Provided extends Omit<ModelSpecsOptions, 'include' | 'outputDir'> {
  root: string
  /** Absolute. */
  outputDir: string
  /** The sources of regular expressions, so that workers load no glob library. */
  include: string[]
  exclude: string[]
}

declare module 'vitest' {
  interface ProvidedContext {
    [PROVIDED]?: Provided
  }
}

export function isSpecFile({ root, include, exclude }: Provided, file: string): boolean {
  const path = portablePath(root, file)
  const matches = (source: string): boolean => new RegExp(source).test(path)
  return include.some(matches) && !exclude.some(matches)
}
