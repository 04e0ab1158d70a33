import { readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'

/** The path of a file of public data, which is kept beside the repository and not in it. */
export const sharedData = (path: string) => fileURLToPath(new URL(`../../../shared/data/${path}`, import.meta.url))

export const sharedJsonLines = (path: string) =>
  readFileSync(sharedData(path), 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line))
