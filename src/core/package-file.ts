import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'

/** The path of a file that this package ships, such as `lexicons/cities.txt`, wherever the bundler has put this code. */
export function packageFile(path: string): string {
  return join(dirname(createRequire(import.meta.url).resolve('vitest-model-specs/package.json')), path)
}
