import { rm, stat } from 'node:fs/promises'
import { ModelSpecsError } from '../../core/errors.js'
import { counted, printable, show } from '../../core/show.js'
import { moduleChoice } from '../../core/user-module.js'
import { warn } from '../../core/warn.js'
import { fromPretrained } from '../../models/from-pretrained.js'
import { loadModel } from '../../models/load-model.js'
import { readRelations, renderRelations } from '../../relations/files/rows.js'
import { readRel2id } from '../../relations/files/side-files.js'
import type { AnyRow, RelationModel, RelationRow } from '../../relations/row.js'
import { mergeRows } from '../../relations/sets.js'
import { assertReplaceable, writeTarget } from '../../report/training/target.js'
import type { ProgressBar } from '../progress.js'
import type { FlagName } from './flags.js'

type Paths = 'model' | 'rel2id' | 'output' | 'outputDir' | 'trainOn' | 'attributions' | 'rules'

/** Checked against their rules. */
export type Values = Partial<Record<Paths, string> & Record<Exclude<FlagName, Paths>, unknown>>

/** One call of a step: its rows, its flags, and where its result goes. */
export class Job {
  constructor(
    readonly rows: RelationRow[],
    readonly flags: Values,
    /** The files that it reads, which it never replaces. */
    readonly inputs: readonly string[],
    readonly bar: ProgressBar,
  ) {}

  /** Some flags as the options of the same names. */
  options<Options>(...names: FlagName[]): Options {
    return Object.fromEntries(names.map((name) => [name, this.flags[name]])) as Options
  }

  get progress(): { onProgress: ProgressBar['update'] } {
    return { onProgress: this.bar.update }
  }

  /** Where slow work keeps its finished rows until the output is written. */
  get journal(): string | undefined {
    return this.flags.output && `${this.flags.output}.partial`
  }

  async model(): Promise<RelationModel> {
    const { model, rel2id, maxLength, entityMarkers } = this.flags
    if (moduleChoice(model!) && (rel2id ?? maxLength ?? entityMarkers) !== undefined) {
      throw new ModelSpecsError(
        '--rel2id, --max-length and --entity-markers are for a checkpoint. Set those options in the module.',
      )
    }
    const labels = rel2id === undefined ? undefined : await readRel2id(rel2id)
    const options = {
      labels,
      ...this.options<{ maxLength?: number; entityMarkers?: string[] }>('maxLength', 'entityMarkers'),
    }
    return loadModel(model!, (idOrFolder) => fromPretrained(idOrFolder, { ...options, task: 'text-classification' }))
  }

  async trainOn(): Promise<RelationRow[] | undefined> {
    return this.flags.trainOn === undefined ? undefined : readRelations(this.flags.trainOn)
  }

  /** Written rows look like any user's data, so nothing is replaced unasked. */
  async assertFree(path: string): Promise<void> {
    await assertReplaceable(path, { inputs: this.inputs, marks: [], force: true })
    if (this.flags.force || !(await stat(path).catch(() => undefined))?.size) return
    throw new ModelSpecsError(`${show(path)} exists. Choose another path, or add --force.`)
  }

  async write(content: string, summary: string, path = this.flags.output): Promise<void> {
    this.bar.end()
    if (path === undefined) process.stdout.write(content)
    else await writeTarget(path, Buffer.from(content))
    ;(path === undefined ? process.stderr : process.stdout).write(
      `${printable(`Wrote ${summary}${path === undefined ? '' : ` to ${path}`}.`)}\n`,
    )
  }

  async writeRows(made: readonly AnyRow[]): Promise<void> {
    const rows = this.flags.originals ? mergeRows<AnyRow>(this.rows, made) : made
    await this.write(
      renderRelations(rows, this.options('format')),
      `${counted(rows.length, 'row')} from ${this.rows.length.toLocaleString('en-US')}`,
    )
    if (made.length === 0) warn('The step made no row.')
  }

  async dropJournal(path = this.journal): Promise<void> {
    if (path) await rm(path, { force: true })
  }
}
