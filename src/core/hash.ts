import { createHash } from 'node:crypto'
import { createReadStream } from 'node:fs'

/** SHA-256 in hex, for identities that are stored. */
export function sha256(data: string | Uint8Array): string {
  return createHash('sha256').update(data).digest('hex')
}

export async function sha256OfFile(path: string): Promise<string> {
  const hash = createHash('sha256')
  for await (const chunk of createReadStream(path, { highWaterMark: 1 << 20 })) hash.update(chunk)
  return hash.digest('hex')
}

/** Scrambles 32 bits so that each bit of the input moves about half of the output. One to one. */
export function mix32(value: number): number {
  let bits = Math.imul(value ^ (value >>> 16), 0x85ebca6b)
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35)
  return (bits ^ (bits >>> 16)) >>> 0
}

/** A quick 32-bit hash for seeding and sampling. Changing it changes every sample, and so stales users' snapshots. */
export function hash32(text: string, seed = 0): number {
  let bits = mix32(seed ^ 0x9e3779b9)
  for (let index = 0; index < text.length; index++) {
    bits = Math.imul(bits ^ text.charCodeAt(index), 0x5bd1e995)
    bits ^= bits >>> 15
  }
  return mix32(bits ^ text.length)
}
