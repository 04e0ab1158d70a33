import { expect, test } from 'vitest'
import { userProject } from '../user-project.js'

test('a check on a function loads no engine, language library or locale', async () => {
  const project = userProject({
    'log-imports.js': `import { writeSync } from 'node:fs'
      export const load = (url, context, next) => (writeSync(1, url + '\\n'), next(url, context))`,
    'main.js': `import { createRequire, register } from 'node:module'
      register('./log-imports.js', import.meta.url)
      const { check, lexicon, perturb, template } = await import('vitest-model-specs')
      await check.inv((text) => text.length > 0, template('{name} came.', { name: lexicon.firstNames }), perturb.typos())
      console.log(Object.keys(createRequire(import.meta.url).cache).join('\\n'))`,
  })
  const { code, output } = await project.node(['main.js'])
  expect(code, output).toBe(0)
  const packages = new Set(output.replaceAll('\\', '/').match(/(?<=node_modules\/)(@[\w.-]+\/)?\w[\w.-]*/g))
  expect([...packages].sort()).toEqual(['fastest-levenshtein', 'p-limit', 'yocto-queue'])
})
