const WIDTH = 24
const REDRAW_MS = 100

export interface ProgressBar {
  update(done: number, total: number): void
  /** Clears the line, so that a result or an error can follow. */
  end(): void
}

type Terminal = Pick<NodeJS.WriteStream, 'isTTY' | 'columns'> & { write(text: string): unknown }

/** One line on stderr that is redrawn in place. A pipe or a log gets nothing. */
export function progressBar(title: string, terminal: Terminal = process.stderr): ProgressBar {
  if (!terminal.isTTY || process.env.TERM === 'dumb') return { update() {}, end() {} }
  let drawnAt = Number.NEGATIVE_INFINITY
  return {
    update(done, total) {
      if (done < total && performance.now() - drawnAt < REDRAW_MS) return
      drawnAt = performance.now()
      const bar = '█'.repeat(Math.floor((WIDTH * done) / total)).padEnd(WIDTH, '░')
      const line = `${title} ${bar} ${done.toLocaleString('en-US')} of ${total.toLocaleString('en-US')}`
      terminal.write(`\r${line.slice(0, (terminal.columns || 80) - 1)}\x1b[K`)
    },
    end: () => void terminal.write('\r\x1b[K'),
  }
}
