import type { Vitest } from 'vitest/node'

/** Whether a reporter writes to stdout what a program is to read. */
export function isStdoutTaken({ config, version }: Pick<Vitest, 'config' | 'version'>): boolean {
  return config.reporters.some((reporter) => {
    if (!Array.isArray(reporter)) return false
    const [name, options] = reporter as [string, { outputFile?: string; stdout?: boolean }?]
    if (name === 'tap' || name === 'tap-flat') return true
    if (name !== 'json' && name !== 'junit') return false
    const shared = typeof config.outputFile === 'string' ? config.outputFile : config.outputFile?.[name]
    // Given no file, Vitest 4 prints the report. Vitest 5 chooses a file unless it is asked to print.
    return !(options?.outputFile ?? shared) && (version.startsWith('4.') || options?.stdout === true)
  })
}
