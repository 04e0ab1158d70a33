// What the page knows. The tree itself is on the server, which sends `view` in the form of src/explore/page/view.ts.

export const PAGE = { tests: 50, suggestions: 8 }
const BUSY_POLL_MS = 300
/** For edits that are made to the file elsewhere. */
const IDLE_POLL_MS = 4000

/** The cursor after the last suggestion. Confirmed tests lie below, which a key pressed once too often must not change. */
export const PARKED = Symbol('parked')

export const state = {
  query: { topic: location.hash.slice(1), model: 0, filter: '', list: 'all', ...PAGE, order: [] },
  view: undefined,
  source: 0,
  /** The key of the row that keys act on, and its place, for when that row goes. */
  cursor: undefined,
  place: 0,
  /** Set while the cursor is on a row that the next view will bring. */
  isAimed: false,
  /** Set when the next drawing should bring the cursor into view. */
  wantsFocus: false,
  selected: new Set(),
  /** Verdicts that are on their way to the server, by key. */
  sent: new Map(),
  /** `{ kind, key }` of the text that is being typed. */
  editing: undefined,
  dialog: undefined,
  /** `{ kind, controller }` of the round that is running. */
  suggesting: undefined,
  saving: 0,
  status: '',
  /** By where they happened: a row's key, `editor`, `suggest`, `status` or `server`. */
  errors: new Map(),
}

let draw
let timer
let latest = 0

export function start(drawPage) {
  draw = drawPage
  addEventListener('focus', refresh)
  document.addEventListener('visibilitychange', refresh)
  addEventListener('beforeunload', (event) => state.saving > 0 && event.preventDefault())
  return refresh()
}

export function update(changes = {}) {
  Object.assign(state, changes)
  const all = items()
  const at = all.findIndex(({ key }) => key === state.cursor)
  if (at >= 0) state.place = at
  else if (state.cursor === PARKED)
    Object.assign(state, all[0]?.isSuggestion ? { cursor: all[0].key, place: 0 } : { place: -1 })
  else if (!state.isAimed) state.cursor = all[Math.max(0, Math.min(state.place, all.length - 1))]?.key
  for (const key of state.selected) if (!all.some((item) => item.key === key)) state.selected.delete(key)
  draw()
}

/** The rows that the cursor can be on, from the top. */
export function items() {
  const { view, sent } = state
  if (!view) return []
  const tag = (list, kind, isSuggestion) => list.map((item) => ({ ...item, kind, isSuggestion }))
  const offered = view.suggestions.lines.filter(({ key }) => !sent.has(key))
  return [
    ...tag(view.suggestedTopics, 'topic', true),
    ...tag(offered, 'test', true),
    ...tag(view.topics, 'topic', false),
    ...tag(view.tests.lines, 'test', false),
  ]
}

export const current = () => items().find(({ key }) => key === state.cursor)

/** What an action applies to: the selection, or else the row under the cursor. */
export function chosen() {
  return items().filter(({ key }) => (state.selected.size > 0 ? state.selected.has(key) : key === state.cursor))
}

export async function ask(route, body = {}, signal = undefined) {
  const response = await fetch(route, { method: 'POST', body: JSON.stringify(body), signal }).catch((error) => {
    throw signal?.aborted
      ? error
      : new Error(
          'The server does not answer, so nothing more is saved. Start model-specs explore again, and open the address that it prints.',
        )
  })
  const answer = await response.json()
  if (response.ok) return answer
  throw new Error(answer.error)
}

/** A view that was asked for before a later one, or before an edit, is dropped. */
export async function refresh() {
  clearTimeout(timer)
  const own = ++latest
  const view = await ask('view', state.query).catch((error) => error)
  if (own !== latest || state.saving > 0) return
  timer = setTimeout(() => document.hidden || refresh(), view.isPending ? BUSY_POLL_MS : IDLE_POLL_MS)
  state.sent.clear()
  if (view instanceof Error) return update({ errors: state.errors.set('server', view.message) })
  state.errors.delete('server')
  if (view.topic !== state.query.topic) history.replaceState(null, '', `#${view.topic}`)
  state.query.topic = view.topic
  // Until someone starts work, the cursor stays at the top while scores come in and rows are sorted.
  const isUntouched = state.query.order.length === 0 && state.place === 0 && !state.isAimed
  update({ view, isAimed: false, ...(isUntouched && { cursor: undefined }) })
  if (state.editing && !document.querySelector('.editor')) {
    update({ editing: undefined, errors: state.errors.set('status', 'The row that you were editing is gone.') })
  }
}

/** From now on the rows keep their places. These keys go to the top. */
export function holdOrder(...first) {
  if (state.view.topic !== state.query.topic) return
  const shown = [...state.view.topics, ...state.view.tests.lines].map(({ key }) => key)
  state.query.order = [...new Set([...first, ...state.query.order, ...shown])]
}

let lastEdit = Promise.resolve()

/** Sends edits one after the other. An error shows at `place`. */
export async function send(route, body, place, onSaved) {
  state.errors.clear()
  holdOrder()
  update({ saving: state.saving + 1 })
  const sent = lastEdit.then(() => ask(route, body))
  lastEdit = sent.catch(() => {})
  try {
    const answer = await sent
    state.status = answer.summary
    onSaved?.(answer)
  } catch (error) {
    state.status = ''
    state.errors.set(place, error.message)
  }
  state.saving--
  await refresh()
}
