// What importing the built package adds to a spec whose model is a function. Usage: npm run build && tsx test/bench/import.ts
import { execFileSync } from 'node:child_process'

// A worker has loaded Vitest, and with it most of Node's own modules, before it loads a spec.
const script = `await import('vitest')
  const started = performance.now()
  await import('vitest-model-specs')
  console.log(performance.now() - started)`
const once = () => Number(execFileSync(process.execPath, ['--input-type=module', '-e', script], { encoding: 'utf8' }))
const times = Array.from({ length: 9 }, once).sort((a, b) => a - b)
console.log(`Import: ${times[4].toFixed(0)} ms, the median of 9 (${times[0].toFixed(0)}–${times[8].toFixed(0)}).`)
