import { expect, onTestFinished, test, vi } from 'vitest'
import { userProject } from '../user-project.js'

test('what a project runs ends with its test, and so do its children', async () => {
  // Registered first, so it runs last.
  onTestFinished(async () => {
    // The output ends only once the child, which shares it, has ended too.
    expect(await run).toMatchObject({ code: 'SIGKILL' })
    await expect(project.node(['parent.js'])).rejects.toThrow('has ended')
  })
  const project = userProject({
    'parent.js': `import { fork } from 'node:child_process'; fork('child.js')`,
    'child.js': `import { writeFileSync } from 'node:fs'; writeFileSync('started', ''); setTimeout(() => {}, 200_000)`,
  })
  const run = project.node(['parent.js'])
  await vi.waitFor(() => expect(project.has('started')).toBe(true), { timeout: 60_000 })
})
