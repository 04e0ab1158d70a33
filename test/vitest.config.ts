import { defineConfig } from 'vitest/config'
import { sourceAlias } from './source-alias.js'

// The tests that need only Node: no model download, no Python, no browser, no outside data.
export default defineConfig({
  resolve: { alias: sourceAlias },
  test: {
    env: { MODEL_SPECS_CACHE: 'off' },
    include: ['test/**/*.test.ts'],
    exclude: ['test/{real,full,fixtures}/**'],
    testTimeout: 300_000,
    hookTimeout: 120_000,
    maxWorkers: '100%',
    typecheck: { enabled: true, include: ['test/**/*.test-d.ts'] },
  },
})
