import { mkdir, stat, writeFile } from 'node:fs/promises'
import { dirname, join, relative, resolve, sep } from 'node:path'
import { fileURLToPath } from 'node:url'
import { hasCode } from './errors.js'

export type PathLike = string | URL

/** The absolute path. A relative one is relative to the working directory, as in `node:fs`. */
export function toPath(path: PathLike): string {
  return path instanceof URL || path.startsWith('file://') ? fileURLToPath(path) : resolve(path)
}

/** A relative path with forward slashes on every system, for stored files and messages. */
export function portablePath(from: string, to: string): string {
  return relative(from, to).split(sep).join('/')
}

/** Given a relative path, Node's `mkdir` tries for ever if the working directory has been deleted. */
function makeFolder(folder: string): Promise<unknown> {
  return mkdir(resolve(folder), { recursive: true })
}

/** Writes the whole file or leaves the old one, and makes its folder if need be. */
export async function writeAtomically(path: string, content: string | Buffer): Promise<void> {
  // Renaming over a pipe or a device, such as /dev/stdout, would replace it.
  if ((await stat(path).catch(() => undefined))?.isFile() === false) return writeFile(path, content)
  const { default: writeFileAtomic } = await import('write-file-atomic')
  await makeFolder(dirname(path))
  await writeFileAtomic(path, content)
}

/** Makes a folder in which git ignores these names, by default all, so that users need not edit their `.gitignore`. */
export async function makeIgnoredFolder(folder: string, names: readonly string[] = ['*']): Promise<void> {
  await makeFolder(folder)
  await writeFile(join(folder, '.gitignore'), `${names.join('\n')}\n`, { flag: 'wx' }).catch((error: unknown) => {
    if (!hasCode(error, 'EEXIST')) throw error
  })
}
