export { deepWordBug } from './recipes/deep-word-bug.js'
