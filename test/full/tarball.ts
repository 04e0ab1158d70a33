import { execFile } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { repository } from '../built-package.js'
import { tempFolder } from '../temp-folder.js'
import { config, plainEnv } from '../user-project.js'

export const run = async (cwd, [command, ...args], env = {}) => {
  const own = Object.entries(plainEnv(env)).filter(
    ([name]) => !/^npm_(config_(allow|local|user_agent)|package|lifecycle)/i.test(name),
  )
  const { stdout, stderr } = await promisify(execFile)(command, args, { cwd, env: Object.fromEntries(own) })
  return stdout + stderr
}

/** A project with the plugin's config and these files, and nothing installed. */
export const emptyProject = (files) =>
  tempFolder({ 'package.json': '{ "type": "module" }', 'vitest.config.ts': config(), ...files })

/** Gives the tarball's path from `folder`. */
export async function packInto(folder) {
  await run(repository, ['npm', 'pack', '--pack-destination', folder])
  const { name, version } = JSON.parse(readFileSync(join(repository, 'package.json'), 'utf8'))
  return `./${name}-${version}.tgz`
}
