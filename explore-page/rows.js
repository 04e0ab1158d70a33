import * as act from './actions.js'
import { Editor, isEditing, Problem } from './editor.js'
import { html, number } from './html.js'
import { chosen, items, state } from './state.js'

const VERDICTS = {
  pass: { sign: '✓', tone: 'passed', name: 'Pass', key: 'p' },
  fail: { sign: '✕', tone: 'failed', name: 'Fail', key: 'f' },
  off_topic: { sign: '–', tone: 'neutral', name: 'Off topic', key: 'o' },
}

let dragged = []

/** What makes an element a topic that rows can be dropped on. */
export function dropOn(topic) {
  const accepts = () => dragged.length > 0 && !dragged.includes(topic)
  return {
    onDragOver(event) {
      if (!accepts()) return
      event.preventDefault()
      event.currentTarget.dataset.over = ''
    },
    onDragLeave: (event) => delete event.currentTarget.dataset.over,
    onDrop(event) {
      event.preventDefault()
      delete event.currentTarget.dataset.over
      if (accepts()) act.move(dragged, topic)
    },
  }
}

function Row({ item, children, ...rest }) {
  const { key } = item
  const isCursor = state.cursor === key
  function onClick({ shiftKey, ctrlKey, metaKey }) {
    if (ctrlKey || metaKey) return act.toggleSelected(key)
    if (!shiftKey) state.selected.clear()
    act.point(
      items().findIndex((other) => other.key === key),
      shiftKey,
    )
  }
  function onDragStart(event) {
    dragged = state.selected.has(key) ? chosen().map((other) => other.key) : [key]
    event.dataTransfer.setData('text/plain', item.input ?? item.path)
    event.dataTransfer.effectAllowed = 'move'
  }
  function onDragEnd() {
    dragged = []
  }
  return html`<div role="row" class="row ${item.kind} ${isCursor ? 'cursor' : ''}" tabindex=${isCursor ? 0 : -1}
    aria-selected=${state.selected.has(key)} draggable=${state.editing?.key !== key}
    ...${{ onClick, onDragStart, onDragEnd }} onDblClick=${() => act.enter(item)} ...${rest}>${children}</div>`
}

function Button({ action, children, ...rest }) {
  const stop = (event) => event.stopPropagation()
  // The second click of a double click would land on the row that has moved up.
  const onClick = (event) => stop(event) ?? (event.detail > 1 || action())
  return html`<button tabindex="-1" onClick=${onClick} onDblClick=${stop} ...${rest}>${children}</button>`
}

/** Solid for what someone has confirmed, and hollow for a guess. */
export function Badge({ cell: { label, isConfirmed, error, output } }) {
  if (error && output === undefined) return html`<span class="badge error" role="img" aria-label="error">!</span>`
  const { sign = '', tone = 'neutral', name = 'Unknown' } = VERDICTS[label] ?? {}
  const title = isConfirmed ? name : `${name}, not confirmed`
  return html`<span class="badge ${tone} ${isConfirmed ? '' : 'hollow'}" role="img" aria-label=${title} title=${title}>${sign}</span>`
}

function Answer({ cell, index, item }) {
  const { output, confidence, value, isPending, isChanged, error } = cell
  const isChosen = index === state.query.model
  const figure = confidence ?? value
  const write = (event) => event.stopPropagation() ?? (isChosen && act.startEditing('output', item))
  return html`<div role="gridcell" class="answer ${isChosen ? '' : 'other'} ${isPending ? 'pending' : ''}" onDblClick=${write}>
    ${state.view.models.length > 1 && html`<${Badge} cell=${cell} />`}
    <span dir="auto">
      ${output === undefined ? html`<small>${error ? 'no answer' : '…'}</small>` : html`<b class="input">${output}</b>`}
      ${figure !== undefined && html` <small>${figure.toFixed(2)}</small>`}
      ${isChanged && html` <mark>changed</mark>`}
    </span>
  </div>`
}

function notesOn({ path, right, wrong, sameAs }, { output }) {
  const others = (outputs) => outputs.filter((other) => other !== output)
  return [
    path,
    others(right).length > 0 && `${right.includes(output) ? 'also right:' : 'expected'} ${others(right).join(' or ')}`,
    others(wrong).length > 0 && `not ${others(wrong).join(' or ')}`,
    ...sameAs.map((text) => `same answer as for: ${text}`),
  ].filter(Boolean)
}

export function TestRow({ item }) {
  const { key, input } = item
  const { model } = state.query
  const sent = state.sent.has(key) && { label: state.sent.get(key), isConfirmed: state.sent.get(key) !== '' }
  const cells = item.cells.with(model, { ...item.cells[model], ...sent })
  const cell = cells[model]
  const notes = notesOn(item, cell)
  const { classes } = state.view.models[model]
  const other = classes?.length === 2 ? classes.find((name) => name !== cell.output) : undefined
  const errors = [...new Set(cells.flatMap(({ error }) => error ?? []))]
  return html`<${Row} item=${item}>
    <div role="gridcell"><${Badge} cell=${cell} /></div>
    <div role="gridcell">
      ${isEditing('input', key) ? html`<${Editor} label="Input" text=${input} />` : html`<div class="input" dir="auto">${input}</div>`}
      ${notes.length > 0 && html`<small class="notes">${notes.join(' · ')}</small>`}
      ${isEditing('output', key) && html`<${Editor} label="The right output" text=${item.right[0] ?? other ?? cell.output} choices=${classes} isReplaced />`}
      ${errors.map((error) => html`<p class="problem">${error} <${Button} action=${act.retry}>Retry <kbd>r</kbd><//></p>`)}
      <${Problem} place=${key} />
    </div>
    ${cells.map((own, index) => html`<${Answer} cell=${own} index=${index} item=${item} />`)}
    <div role="gridcell" class="risk ${cell.score >= 0.5 ? 'failed' : 'neutral'}">
      ${cell.score !== undefined && !cell.isConfirmed && html`<progress value=${cell.score} aria-label="Chance of failure" /><small>${cell.score.toFixed(2)}</small>`}
    </div>
    <div role="gridcell" class="verdicts">
      ${Object.entries(VERDICTS).map(
        ([
          label,
          { sign, tone, name, key: shortcut },
        ]) => html`<${Button} class=${tone} aria-label=${name} title="${name} (${shortcut})"
          aria-pressed=${cell.isConfirmed && cell.label === label} action=${() => act.mark(label, state.selected.has(key) ? chosen() : [item])}>${sign}<//>`,
      )}
    </div>
  <//>`
}

function Tally({ counts: { failing, passing, unjudged, changed, errors } }) {
  const parts = [
    [errors, 'error', 'unanswered'],
    [failing, 'failed', 'fail'],
    [passing, 'passed', 'pass'],
    [unjudged, 'neutral', 'to review'],
  ].filter(([count]) => count > 0)
  if (parts.length === 0) return html`<small>no tests yet</small>`
  return html`<span class="words">${changed > 0 && html`<mark>${number(changed)} changed</mark>`}${parts.map(([count, tone, word]) => html`<small class=${tone}><b>${number(count)}</b> ${word}</small>`)}</span>
    <span class="shares">${parts.map(([count, tone]) => html`<i class=${tone} style=${{ flexGrow: count }} />`)}</span>`
}

export function TopicRow({ item }) {
  const { key, name, path, description, counts, isSuggestion } = item
  const shown = state.query.filter.trim() === '' ? name : path
  const follow = (event) => {
    event.preventDefault()
    event.stopPropagation()
    act.open(key)
  }
  const title = isSuggestion
    ? html`<b>${name}</b>`
    : html`<a href="#${key}" tabindex="-1" draggable=${false} onClick=${follow}><b>${shown}</b></a>`
  return html`<${Row} item=${item} ...${isSuggestion ? {} : dropOn(key)}>
    <div role="gridcell"><span class="folder ${isSuggestion ? 'hollow' : ''}" role="img" aria-label="Topic" /></div>
    <div role="gridcell" dir="auto">
      ${isEditing('rename', key) ? html`<${Editor} label="Name of the topic" text=${name} isReplaced />` : title}
      ${description && html` <small class="about">${description}</small>`}
    </div>
    <div role="gridcell" class="tally">
      ${isSuggestion ? html`<${Button} action=${() => act.accept([item])}>Add <kbd>↵</kbd><//>` : html`<${Tally} counts=${counts} />`}
    </div>
  <//>`
}
