import * as transformers from '@huggingface/transformers'
import { testPipelines } from './pipelines.js'

testPipelines(transformers, { full: { dtype: 'fp32' }, quantized: { dtype: 'q8' } })
