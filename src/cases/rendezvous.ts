import { mix32 } from '../core/hash.js'

/** How many draws are made at once. A power of two, so that an odd stride visits each of them. */
export const BLOCK = 256

/**
 * For each draw of a block, the index of the value that wins it. This is rendezvous hashing: a value's bid for a
 * draw depends on that value's hash alone, so a new value takes its fair share of draws and moves no other.
 *
 * To spare each value a bid for each draw, values visit the draws in an order of their own, one in each round, and
 * an earlier round beats a later one (as in Ertl's SuperMinHash). A few rounds settle the whole block.
 */
export function drawBlock(hashes: Uint32Array, salt: number): Uint32Array {
  const winners = new Uint32Array(BLOCK)
  const bids = new Float64Array(BLOCK).fill(Number.POSITIVE_INFINITY)
  for (let round = 0, open = BLOCK; open > 0; round++) {
    for (let index = 0; index < hashes.length; index++) {
      const route = mix32(hashes[index]! ^ salt)
      const draw = (route + round * ((route >>> 8) | 1)) & (BLOCK - 1)
      const best = bids[draw]!
      if (best < round) continue
      const bid = round + mix32(route + round) / 2 ** 32
      if (bid >= best) continue
      if (best === Number.POSITIVE_INFINITY) open--
      bids[draw] = bid
      winners[draw] = index
    }
  }
  return winners
}

/** The winner of a single draw among the values whose index is not `taken`. */
export function drawOne(hashes: Uint32Array, salt: number, taken: readonly number[]): number {
  let winner = -1
  let best = Number.POSITIVE_INFINITY
  hashes.forEach((hash, index) => {
    const bid = mix32(hash ^ salt)
    if (bid >= best || taken.includes(index)) return
    best = bid
    winner = index
  })
  return winner
}
