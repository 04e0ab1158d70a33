import { execFileSync } from 'node:child_process'
import { statSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, test } from 'vitest'
import { toPath, writeAtomically } from '../../src/core/files.js'
import { is, validateValue } from '../../src/core/options.js'
import { tempFolder } from '../temp-folder.js'

test.skipIf(process.platform === 'win32')('a pipe is written to, and stays a pipe', async () => {
  const pipe = join(tempFolder({}), 'pipe')
  execFileSync('mkfifo', [pipe])
  const [text] = await Promise.all([readFile(pipe, 'utf8'), writeAtomically(pipe, 'report')])
  expect(text).toBe('report')
  expect(statSync(pipe).isFIFO()).toBe(true)
})

test('a file URL gives back its spaces, accents and percent signs', () => {
  const path = join(tempFolder(), '100% café #1.csv')
  expect([toPath(pathToFileURL(path)), toPath(pathToFileURL(path).href)]).toEqual([path, path])
})

test('a URL of the web is no path, and its secrets stay out of the error', () => {
  const url = new URL('https://me:secret@example.com/a.csv?key=secret')
  expect(() => validateValue('dataset()', 'the path', url, is.path)).toThrow(
    'dataset(): the path must be a path or a file URL, but is "https://example.com/a.csv".',
  )
})
