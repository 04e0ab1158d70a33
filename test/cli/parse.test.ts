import { cac } from 'cac'
import { expect, test } from 'vitest'
import { parse } from '../../src/cli/parse.js'

test.each([
  { line: '--model 1.10', options: { model: '1.10' } },
  { line: '--model=007 --model big', options: { model: ['007', 'big'] } },
  { line: '--output-dir 1e3', options: { outputDir: '1e3' } },
  { line: '--hold-out .20', options: { holdOut: 0.2 } },
  { line: '--clear-cache data', options: { clearCache: true }, args: ['data'] },
  { line: '--no-originals data', options: { originals: false }, args: ['data'] },
])('$line', ({ line, options, args = [] }) => {
  const cli = cac()
  const command = cli.command('run [data]')
  for (const flag of [
    '--model <name>',
    '--output-dir <folder>',
    '--hold-out <share>',
    '--clear-cache',
    '--no-originals',
  ])
    command.option(flag, '')
  expect(parse(cli, ['node', 'main.js', 'run', ...line.split(' ')])).toMatchObject({ options, args })
})
