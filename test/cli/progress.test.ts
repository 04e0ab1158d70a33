import { expect, test, vi } from 'vitest'
import { progressBar } from '../../src/cli/progress.js'

function drawn(terminal) {
  vi.stubEnv('TERM', 'xterm')
  const written = []
  const bar = progressBar('Working', { ...terminal, write: (text) => written.push(text) })
  bar.update(500, 2000)
  bar.update(2000, 2000)
  bar.end()
  vi.unstubAllEnvs()
  return written
}

test('a terminal gets one line that is redrawn and then cleared', () => {
  expect(drawn({ isTTY: true, columns: 80 })).toEqual([
    `\rWorking ${'█'.repeat(6)}${'░'.repeat(18)} 500 of 2,000\x1b[K`,
    `\rWorking ${'█'.repeat(24)} 2,000 of 2,000\x1b[K`,
    '\r\x1b[K',
  ])
  expect(drawn({ isTTY: true, columns: 10 })[0]).toBe('\rWorking █\x1b[K')
})

test('a pipe gets nothing', () => expect(drawn({ isTTY: false })).toEqual([]))
