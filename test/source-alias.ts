import { fileURLToPath } from 'node:url'

const source = (path: string) => fileURLToPath(new URL(`../src/${path}`, import.meta.url))

/** Lets specs import the package by name, as a user's do, with no build step first. */
export const sourceAlias = [
  { find: /^vitest-model-specs$/, replacement: source('index.ts') },
  { find: /^vitest-model-specs\/plugin$/, replacement: source('vitest/plugin.ts') },
]
