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

/** A project with these files that has installed the packed package and `packages`. */
export async function installTarball(files, packages, env) {
  const project = tempFolder({ 'package.json': '{ "type": "module" }', 'vitest.config.ts': config(), ...files })
  await run(repository, ['npm', 'pack', '--pack-destination', project])
  const { name, version } = JSON.parse(readFileSync(join(repository, 'package.json'), 'utf8'))
  await run(project, ['npm', 'install', `./${name}-${version}.tgz`, ...packages], env)
  return project
}
