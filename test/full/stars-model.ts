import { execFile } from 'node:child_process'
import { cpSync, existsSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { repository } from '../built-package.js'
import { sharedData } from '../real/shared-data.js'

const trained = join(repository, 'node_modules/.cache/stars-model')

/** Puts a small five-star classifier in `folder`. It is trained once for each checkout. */
export async function trainStarsModel(folder: string) {
  if (!existsSync(trained)) {
    const script = fileURLToPath(new URL('stars_model.py', import.meta.url))
    await promisify(execFile)(process.env.PYTHON ?? 'python3', [
      script,
      sharedData('star-reviews.csv'),
      `${trained}-draft`,
    ])
    renameSync(`${trained}-draft`, trained)
  }
  cpSync(trained, folder, { recursive: true })
}
