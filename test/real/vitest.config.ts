import { defineConfig } from 'vitest/config'
import { sourceAlias } from '../source-alias.js'

// Tests on real checkpoints, on the data in ../shared, or in a browser.
export default defineConfig({
  resolve: { alias: sourceAlias },
  test: {
    env: { MODEL_SPECS_CACHE: 'off' },
    include: ['test/real/**/*.test.ts'],
    testTimeout: 600_000,
    hookTimeout: 600_000,
    maxWorkers: '100%',
  },
})
