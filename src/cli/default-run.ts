import { DEFAULT_OUTPUT_DIR } from '../core/context.js'
import { RUN_FILE } from '../gate/run-file.js'

/** The run file that a command reads unless it is given another. */
export const DEFAULT_RUN = `${DEFAULT_OUTPUT_DIR}/${RUN_FILE}`
