import { resolve } from 'node:path'
import type { TestRunEndReason, TestSpecification, Vitest } from 'vitest/node'
import { counted } from '../core/show.js'
import { type FileResult, pathOf } from './gather.js'
import { isSpecFile, PROVIDED } from './provided.js'

export function isSpec({ project, moduleId }: TestSpecification): boolean {
  const options = project.getProvidedContext()[PROVIDED]
  return options !== undefined && isSpecFile(options, moduleId)
}

/** Whether only some of a file's tests were asked for: by name, line, tag, project or shard. */
export function isFiltered(vitest: Vitest, specification: TestSpecification): boolean {
  const { shard, project, tagsFilter } = vitest.config
  const { testLines, testNamePattern, testIds, testTagsFilter } = specification
  // From Vitest 5 on.
  const { testNames } = specification as { testNames?: string[] }
  const lists = [project, tagsFilter, testLines, testIds, testNames, testTagsFilter]
  return Boolean(shard || testNamePattern || vitest.getGlobalTestNamePattern() || lists.some((list) => list?.length))
}

/** Why these results are not the whole suite, if they are not. A watch rerun, for one, has only the files that changed. */
export async function whyPartial(
  vitest: Vitest,
  results: readonly FileResult[],
  reason: TestRunEndReason,
): Promise<string | undefined> {
  const { shard, project } = vitest.config
  const left = (await vitest.globTestSpecifications()).filter(
    (spec) =>
      isSpec(spec) &&
      !results.some(({ module }) => pathOf(module) === resolve(spec.moduleId) && module.project === spec.project),
  )
  const skipped = results.reduce((sum, { skippedTests }) => sum + skippedTests, 0)
  const reasons = [
    shard && `shard ${shard.index} of ${shard.count}`,
    project?.length > 0 && `only the project ${project.join(', ')}`,
    reason === 'interrupted' && 'the run was stopped',
    !shard && left.length > 0 && `${counted(left.length, 'spec file')} did not run`,
    skipped > 0 && `${counted(skipped, 'test was', 'tests were')} skipped or filtered out`,
  ]
  return reasons.filter(Boolean).join(', ') || undefined
}
