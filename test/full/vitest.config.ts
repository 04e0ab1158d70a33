import { defineConfig } from 'vitest/config'
import { sourceAlias } from '../source-alias.js'

// Tests that need Python or a serving engine, or take minutes.
export default defineConfig({
  resolve: { alias: sourceAlias },
  test: {
    env: { MODEL_SPECS_CACHE: 'off' },
    include: ['test/full/**/*.test.ts'],
    testTimeout: 1_200_000,
    hookTimeout: 1_200_000,
    fileParallelism: false,
  },
})
