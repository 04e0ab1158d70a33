import { expect, test, vi } from 'vitest'
import { fromPretrained } from '../../../src/models/from-pretrained.js'
import { tempFolder } from '../../temp-folder.js'
import { tinyCheckpoint } from './tiny-checkpoint.js'

vi.mock('@huggingface/transformers', () => {
  throw new Error('Cannot find package')
})

test('without transformers.js, safetensors run and an ONNX file gets the install line', async () => {
  const folder = tempFolder({ ...tinyCheckpoint(), 'model.onnx': '' })
  expect(await fromPretrained(folder).predict(['good'])).toHaveLength(1)
  await expect(fromPretrained(folder, { onnxFile: 'model.onnx' }).predict(['good'])).rejects.toThrow(
    'npm install --save-dev @huggingface/transformers',
  )
})
