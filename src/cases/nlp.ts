export type Nlp = typeof import('compromise').default

let loading: Promise<Nlp> | undefined

/** compromise, the English tagger. It is slow to import, so that waits for its first use. */
export function loadNlp(): Promise<Nlp> {
  loading ??= import('compromise').then((module) => module.default)
  return loading
}
