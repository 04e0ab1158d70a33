import { mix32 } from '../core/hash.js'

/**
 * Remembers texts by a 64-bit fingerprint, in an open-addressed table. A `Set` of a million texts takes several times
 * the time and memory, and cannot hold more than 2^24.
 */
export class SeenTexts {
  #table = new Int32Array(256)
  #count = 0

  /** True the first time that it is given a text. */
  add(text: string): boolean {
    let low = 0x243f6a88
    let high = text.length
    for (let index = 0; index < text.length; index++) {
      const unit = text.charCodeAt(index)
      low = Math.imul(low ^ unit, 0x5bd1e995)
      low ^= low >>> 15
      high = Math.imul(high ^ unit, 0x2c1b3c6d)
      high ^= high >>> 13
    }
    if (!insert(this.#table, mix32(low) | 0, high | 1)) return false
    if (++this.#count * 4 > this.#table.length) this.#grow()
    return true
  }

  #grow(): void {
    const old = this.#table
    this.#table = new Int32Array(old.length * 2)
    for (let at = 0; at < old.length; at += 2) if (old[at + 1] !== 0) insert(this.#table, old[at]!, old[at + 1]!)
  }
}

/** An entry is two numbers. The second is odd, so that 0 marks a free place. */
function insert(table: Int32Array, low: number, high: number): boolean {
  const mask = table.length - 1
  let at = (low << 1) & mask
  while (table[at + 1] !== 0) {
    if (table[at] === low && table[at + 1] === high) return false
    at = (at + 2) & mask
  }
  table[at] = low
  table[at + 1] = high
  return true
}
