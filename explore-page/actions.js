import { ask, chosen, current, holdOrder, items, PAGE, PARKED, refresh, send, state, update } from './state.js'

const edit = (body, place, onSaved) => send('edit', { ...body, model: state.query.model }, place, onSaved)
const outputOf = (item) => item.cells[state.query.model].output
const keysOf = (list) => list.map(({ key }) => key)

/** Shows another part of the tree, sorted afresh. */
export function show(changes, cursor) {
  Object.assign(state.query, { ...PAGE, order: [] }, changes)
  state.errors.clear()
  state.selected.clear()
  Object.assign(state, { cursor, place: 0, isAimed: cursor !== undefined, editing: undefined })
  return refresh()
}

export function open(topic) {
  const from = state.query.topic
  if (location.hash.slice(1) !== topic) history.pushState(null, '', `#${topic}`)
  const child = from.startsWith(`${topic}/`) ? `${topic}/${from.slice(topic.length + 1).split('/')[0]}` : undefined
  return show({ topic, filter: '', list: 'all' }, child)
}

export function goUp() {
  const { topic } = state.query
  if (topic !== '') open(topic.slice(0, topic.lastIndexOf('/')))
}

export function showMore(list) {
  holdOrder()
  state.query[list] += PAGE.tests
  return refresh()
}

/** With `extend`, the rows on the way join the selection. */
export function point(place, extend = false) {
  const all = items()
  const to = Math.max(0, Math.min(place, all.length - 1))
  if (extend)
    for (const { key } of all.slice(Math.max(0, Math.min(to, state.place)), Math.max(to, state.place) + 1))
      state.selected.add(key)
  holdOrder()
  update({ cursor: all[to]?.key, wantsFocus: true })
  const { lines, total } = state.view.tests
  if (place >= all.length && lines.length < total) showMore('tests')
}

export function toggleSelected(key = state.cursor) {
  if (!items().some((item) => item.key === key)) return
  if (!state.selected.delete(key)) state.selected.add(key)
  update({ cursor: key })
}

export function selectAll() {
  const here = current()
  const alike = items().filter(({ kind, isSuggestion }) => kind === here?.kind && isSuggestion === here.isSuggestion)
  update({ selected: new Set(keysOf(alike)) })
}

/** Moves on to the row after these, so that one key a row is enough. */
function passOver(list) {
  const all = items().filter(({ isSuggestion }) => isSuggestion === list.at(-1).isSuggestion)
  const last = all.findIndex(({ key }) => key === list.at(-1).key)
  const before = all.slice(0, last).findLast(({ key }) => !keysOf(list).includes(key))
  state.selected.clear()
  state.wantsFocus = true
  if (!list.at(-1).isSuggestion) state.cursor = (all[last + 1] ?? all[last]).key
  else state.cursor = (all[last + 1] ?? before)?.key ?? PARKED
}

export function mark(label, list = chosen()) {
  const tests = list.filter(({ kind }) => kind === 'test')
  if (tests.length === 0) return
  holdOrder(...keysOf(tests.filter(({ isSuggestion }) => isSuggestion)))
  passOver(tests)
  for (const { key } of tests) state.sent.set(key, label)
  const marked = tests.map((item) => ({ key: item.key, output: outputOf(item) }))
  return edit({ kind: 'mark', label, items: marked }, tests.length === 1 ? tests[0].key : 'status')
}

export function accept(list = chosen()) {
  const offered = list.filter(({ isSuggestion }) => isSuggestion)
  if (offered.length === 0) return
  passOver(offered)
  return edit({ kind: 'accept', keys: keysOf(offered) }, 'status')
}

export function remove(list = chosen()) {
  if (list.length === 0) return
  passOver(list)
  return edit({ kind: 'delete', keys: keysOf(list) }, 'status')
}

export function move(keys, to) {
  state.selected.clear()
  return edit({ kind: 'move', keys, to }, 'status')
}

export function enter(item = current()) {
  if (item?.kind === 'test') return startEditing('input', item)
  if (item) return item.isSuggestion ? accept(state.selected.size > 0 ? chosen() : [item]) : open(item.key)
}

export function startEditing(kind, item) {
  state.errors.delete('editor')
  holdOrder()
  update({ editing: { kind, key: item?.key ?? state.query.topic, output: item?.cells && outputOf(item) } })
}

export function stopEditing() {
  state.errors.delete('editor')
  update({ editing: undefined, wantsFocus: true })
}

/** Puts the cursor on the row that an edit has made or brought back. */
function aim({ key }) {
  if (key !== undefined) Object.assign(state, { cursor: key, isAimed: true, wantsFocus: true })
}

/** The editor stays open with its text if the server refuses it. */
export function finishEditing(text) {
  const editing = Object.assign(state.editing, { isSent: true })
  const { kind, key, output } = editing
  return edit({ kind, key, text, ...(kind === 'output' && { output }) }, 'editor', (answer) => {
    if (state.editing === editing) state.editing = undefined
    state.wantsFocus = true
    const offered = kind === 'output' && items().find((item) => item.key === key && item.isSuggestion)
    if (offered) holdOrder(key)
    if (offered) passOver([offered])
    aim(answer)
    if (kind.startsWith('add-')) holdOrder(answer.key)
    if (kind === 'input' || kind === 'rename')
      state.query.order = state.query.order.map((old) => (old === key ? answer.key : old))
    if (kind === 'rename' && key === state.query.topic) open(answer.key)
  })
}

export async function suggest(kind) {
  state.suggesting?.controller.abort()
  const suggesting = { kind, controller: new AbortController() }
  const { topic, model } = state.query
  const { cursor } = state
  state.errors.clear()
  update({ suggesting, status: '' })
  try {
    const { summary } = await ask('suggest', { topic, model, source: state.source, kind }, suggesting.controller.signal)
    state.status = summary
    // Someone who has gone on working meanwhile keeps their place.
    if (topic === state.query.topic && !state.editing && (state.cursor === cursor || state.place <= 0)) {
      state.query.suggestions = PAGE.suggestions
      Object.assign(state, { cursor: undefined, place: 0, wantsFocus: true })
    }
  } catch (error) {
    if (!suggesting.controller.signal.aborted) state.errors.set('suggest', error.message)
  }
  if (state.suggesting === suggesting) state.suggesting = undefined
  await refresh()
}

export const clearSuggestions = () => send('clear', { topic: state.view.topic }, 'suggest')

export const undo = () => send('undo', {}, 'status', aim)

export const redo = () => send('redo', {}, 'status', aim)

export async function retry() {
  await ask('retry').catch(() => {})
  await show({})
}

export function chooseModel(model) {
  if (model < state.view.models.length) show({ model }, state.cursor)
}

/** Ends the most recent of what is going on. */
export function cancel() {
  if (state.selected.size > 0) update({ selected: new Set() })
  else if (state.suggesting) state.suggesting.controller.abort()
  else if (state.query.filter !== '' || state.query.list !== 'all') show({ filter: '', list: 'all' })
  else update({ errors: new Map() })
}
