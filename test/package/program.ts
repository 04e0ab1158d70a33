import { join } from 'node:path'
import ts from 'typescript'
import { repository } from '../built-package.js'

/** These files under the repository's compiler options. */
export function programOf(files: string[]) {
  const { config } = ts.readConfigFile(join(repository, 'tsconfig.json'), ts.sys.readFile)
  return ts.createProgram(files, ts.parseJsonConfigFileContent(config, ts.sys, repository).options)
}
