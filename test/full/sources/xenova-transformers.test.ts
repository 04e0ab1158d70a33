import { installed } from './engines.js'
import { testPipelines } from './pipelines.js'

// A file, and so a process, of its own: it brings another version of ONNX Runtime.
const transformers = await import(installed('xenova/node_modules/@xenova/transformers/src/transformers.js'))

testPipelines(transformers, { full: { quantized: false }, quantized: { quantized: true } })
