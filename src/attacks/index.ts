export { compose } from './recipes/compose.js'
export { deepWordBug } from './recipes/deep-word-bug.js'
export { pruthi } from './recipes/pruthi.js'
