import * as act from './actions.js'
import { chosen, current, items, state, update } from './state.js'

const onTest = (action) => () => current()?.kind === 'test' && action(current())

function editCurrent() {
  const item = current()
  if (item?.kind === 'test') act.startEditing('input', item)
  else if (item && !item.isSuggestion) act.startEditing('rename', item)
}

export function chooseTarget() {
  if (chosen().length > 0) update({ dialog: 'move' })
}

/** By group: the keys, what the help says of them, and what they do. The help shows the first two keys of each. */
export const KEYS = {
  Judge: [
    [['p'], 'Pass: the output is right', () => act.mark('pass')],
    [['f'], 'Fail: the output is wrong', () => act.mark('fail')],
    [['o'], 'Off topic', () => act.mark('off_topic')],
    [['w'], 'Write the right output', onTest((item) => act.startEditing('output', item))],
    [['c'], 'Clear the verdict', () => act.mark('')],
    [['u', 'Ctrl+z'], 'Undo', act.undo],
    [['U', 'Ctrl+Z', 'Ctrl+y'], 'Redo', act.redo],
  ],
  Suggest: [
    [['s'], 'Suggest tests', () => act.suggest('tests')],
    [['S'], 'Suggest topics', () => act.suggest('topics')],
    [['g'], 'Next source', () => update({ source: (state.source + 1) % state.view.sources.length })],
    [['a'], 'Keep a suggestion, unjudged', () => act.accept()],
    [['.'], 'Show more suggestions', () => act.showMore('suggestions')],
    [['C'], 'Clear the suggestions', act.clearSuggestions],
    [[...'123456789'], 'Judge and sort by that model', (key) => act.chooseModel(Number(key) - 1)],
    [['r'], 'Sort again, and retry errors', act.retry],
  ],
  Browse: [
    [['j', 'ArrowDown'], 'Next row', () => act.point(state.place + 1)],
    [['k', 'ArrowUp'], 'Previous row', () => act.point(state.place - 1)],
    [['Home', 'End'], 'First or last row', (key) => act.point(key === 'Home' ? 0 : items().length - 1)],
    [['l', 'ArrowRight'], 'Open the topic', () => current()?.kind === 'topic' && act.enter()],
    [['h', 'ArrowLeft'], 'Go up', act.goUp],
    [['/'], 'Filter', () => document.querySelector('#filter').select()],
    [
      ['v'],
      'Next list: failing, to review…',
      () =>
        (
          document.querySelector('.lists [aria-pressed="true"] + button') ?? document.querySelector('.lists button')
        ).click(),
    ],
    [['Escape'], 'Cancel', act.cancel],
    [['?'], 'This help', () => update({ dialog: 'help' })],
  ],
  Edit: [
    [['n'], 'New test', () => act.startEditing('add-test')],
    [['t'], 'New topic', () => act.startEditing('add-topic')],
    [['e'], 'Edit the input, or rename', editCurrent],
    [['Enter'], 'Edit, open or accept', () => act.enter()],
    [['d'], 'Describe this topic', () => act.startEditing('describe')],
    [['x', ' '], 'Select', () => act.toggleSelected()],
    [
      ['J', 'K', 'Shift+ArrowDown', 'Shift+ArrowUp'],
      'Select down or up',
      (key) => act.point(state.place + (/J|Down/.test(key) ? 1 : -1), true),
    ],
    [['Ctrl+a'], 'Select the list', act.selectAll],
    [['m'], 'Move to a topic', chooseTarget],
    [['Delete', 'Backspace'], 'Delete', () => act.remove()],
  ],
}

/** Caps Lock changes nothing: only Shift makes a capital. */
function nameOf({ key, shiftKey, ctrlKey, metaKey }) {
  const cased = /^[a-z]$/i.test(key) ? (shiftKey ? key.toUpperCase() : key.toLowerCase()) : key
  return `${ctrlKey || metaKey ? 'Ctrl+' : ''}${shiftKey && key.startsWith('Arrow') ? 'Shift+' : ''}${cased}`
}

export function onKey(event) {
  if (!state.view || state.dialog || event.altKey || event.target.matches('input, textarea')) return
  const name = nameOf(event)
  if (event.target.matches('select') && !/^\S$/.test(name)) return
  // What is typed for an editor that has lost the focus, or is not drawn yet, must not judge rows.
  if (state.editing)
    return name === 'Escape'
      ? act.stopEditing()
      : name.length === 1 && document.querySelector('.editor :is(input, textarea)')?.focus()
  if (event.target.matches('button, a') && (name === 'Enter' || name === ' ')) return
  const [, , action] =
    Object.values(KEYS)
      .flat()
      .find(([keys]) => keys.includes(name)) ?? []
  if (!action) return
  event.preventDefault()
  // A key that is held down moves the cursor, and does nothing else twice.
  if (!event.repeat || /^[jk]$|Arrow(Down|Up)/i.test(name)) action(name)
}
