import { execFileSync } from 'node:child_process'
import { statSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { writeAtomically } from '../../src/core/files.js'
import { tempFolder } from '../temp-folder.js'

test.skipIf(process.platform === 'win32')('a pipe is written to, and stays a pipe', async () => {
  const pipe = join(tempFolder({}), 'pipe')
  execFileSync('mkfifo', [pipe])
  const [text] = await Promise.all([readFile(pipe, 'utf8'), writeAtomically(pipe, 'report')])
  expect(text).toBe('report')
  expect(statSync(pipe).isFIFO()).toBe(true)
})
