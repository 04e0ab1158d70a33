/** `numbered('w', 3)` is `['w0', 'w1', 'w2']`. */
export function numbered(prefix: string, count: number) {
  return Array.from({ length: count }, (_, index) => `${prefix}${index}`)
}

export function inputsOf<I>(cases: Iterable<{ input: I }>) {
  return Array.from(cases, ({ input }) => input)
}

/** How often each value occurs. */
export function tally(values: Iterable<unknown>) {
  const counts: Record<string, number> = {}
  for (const value of values) counts[String(value)] = (counts[String(value)] ?? 0) + 1
  return counts
}
