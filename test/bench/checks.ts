// The cost of a check itself, on a model that costs nothing. Each size runs in a process of its own.
// Usage: tsx test/bench/checks.ts
import { execFileSync } from 'node:child_process'
import { monitorEventLoopDelay } from 'node:perf_hooks'
import { fileURLToPath } from 'node:url'
import { check, template } from '../../src/index.js'

async function measure(count: number) {
  const list = (name: string, length: number) => Array.from({ length }, (_, index) => `${name}${index}`)
  const slots = { name: list('Name', 100), good: list('good', 100), thing: list('thing', count / 10_000) }
  const delay = monitorEventLoopDelay()
  delay.enable()
  const started = performance.now()
  const cases = template('{name} found it {a:good} {thing}.', slots)
  const model = (text: string) => (text.startsWith('Name7 ') ? 'NEGATIVE' : 'POSITIVE')
  const { total } = await check.mft(model, cases, { label: 'POSITIVE', sample: count })
  const seconds = (performance.now() - started) / 1000
  await new Promise((resolve) => setTimeout(resolve, 20))
  return { total, seconds, megabytes: process.resourceUsage().maxRSS / 1024, pause: delay.max / 1e6 }
}

if (process.argv[2]) {
  console.log(JSON.stringify(await measure(Number(process.argv[2]))))
} else {
  console.log('| cases | time | peak memory | longest pause of the event loop |\n| --- | --- | --- | --- |')
  for (const count of [100_000, 1_000_000]) {
    const args = [...process.execArgv, fileURLToPath(import.meta.url), String(count)]
    const runs = [1, 2, 3].map(() => JSON.parse(execFileSync(process.execPath, args, { encoding: 'utf8' })))
    const { total, seconds, megabytes, pause } = runs.sort((a, b) => a.seconds - b.seconds)[1]
    console.log(
      `| ${total.toLocaleString('en-US')} | ${seconds.toFixed(1)} s | ${megabytes.toFixed(0)} MB | ${pause.toFixed(0)} ms |`,
    )
  }
}
