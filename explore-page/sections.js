import * as act from './actions.js'
import { Editor, isEditing, Problem } from './editor.js'
import { counted, html, number } from './html.js'
import { chooseTarget } from './keys.js'
import { Badge, dropOn, TestRow, TopicRow } from './rows.js'
import { chosen, current, items, state, update } from './state.js'

const LISTS = {
  all: 'This topic',
  failing: 'Failing',
  passing: 'Passing',
  unjudged: 'To review',
  changed: 'Changed',
  errors: 'Unanswered',
}

/** A button that shows its key. After a click the keys act on the rows again. */
function Action({ name, shortcut, action, ...rest }) {
  const onClick = (event) => {
    if (event.detail > 0) event.currentTarget.blur()
    action()
  }
  return html`<button onClick=${onClick} aria-keyshortcuts=${shortcut?.replace('⇧', 'Shift+')} ...${rest}>${name}${shortcut && html` <kbd aria-hidden="true">${shortcut}</kbd>`}</button>`
}

export function Header({ view }) {
  const { topic, trail, description, counts, file, problems } = view
  const { failing, passing } = counts
  const name = topic === '' ? file.split('/').at(-1) : trail.at(-1).name
  const cell = failing + passing > 0 ? { label: failing > 0 ? 'fail' : 'pass', isConfirmed: true } : {}
  const crumb = ({ key, name }) =>
    html`<a href="#${key}" draggable=${false} ...${dropOn(key)}>${key === '' ? file : name}</a>`
  return html`<header>
    <nav aria-label="Breadcrumb"><span class="product">Model specs</span>${trail.slice(0, -1).map(crumb)}</nav>
    <h1>
      <${Badge} cell=${cell} />
      ${isEditing('rename', topic) ? html`<${Editor} label="Name of the topic" text=${name} isReplaced />` : html`<span dir="auto" onDblClick=${() => topic && act.startEditing('rename')}>${name}</span>`}
      ${failing + passing > 0 && html`<small>${number(failing)} of ${counted(failing + passing, 'confirmed test')} ${failing === 1 ? 'fails' : 'fail'}</small>`}
    </h1>
    ${
      isEditing('describe', topic)
        ? html`<${Editor} label="What the inputs are like. Suggestions follow it." text=${description} />`
        : html`<${Action} class="description ${description ? 'lead' : ''}" name=${description || 'Describe this topic, to steer the suggestions'} shortcut="d" action=${() => act.startEditing('describe')} />`
    }
    ${[state.errors.get('server') ?? [], problems].flat().map((problem) => html`<p class="alert" role="alert">${problem} <${Action} name="Retry" shortcut="r" action=${act.retry} /></p>`)}
  </header>`
}

function Legend({ models }) {
  const column = ({ name }, index) =>
    models.length === 1
      ? html`<small role="columnheader" title=${name}>${name}</small>`
      : html`<span role="columnheader"><${Action} name=${name.split('/').at(-1)} title="${name} (${index + 1})" aria-pressed=${index === state.query.model} action=${() => act.chooseModel(index)} /></span>`
  return html`<div class="row test legend" role="row">
    <span role="columnheader" /><small role="columnheader">Solid: confirmed. Hollow: a guess.</small>
    ${models.map(column)}<small role="columnheader">Chance of failure</small><span role="columnheader" />
  </div>`
}

function Grid({ label, list, view }) {
  const rowOf = (item) => html`<${item.kind === 'test' ? TestRow : TopicRow} key=${item.key} item=${item} />`
  const [topics, tests] = ['topic', 'test'].map((kind) => list.filter((item) => item.kind === kind))
  return html`<div role="grid" aria-label=${label} aria-multiselectable="true" style=${{ '--models': view.models.length }}>
    ${topics.map(rowOf)}${tests.length > 0 && html`<${Legend} models=${view.models} />`}${tests.map(rowOf)}
  </div>`
}

function More({ name, lines, total }) {
  if (lines.length >= total) return null
  return html`<div class="more"><${Action} name="Show more" shortcut=${name === 'suggestions' ? '.' : undefined} action=${() => act.showMore(name)} /><small>${number(lines.length)} of ${number(total)}</small></div>`
}

export function Suggestions({ view }) {
  const list = items().filter(({ isSuggestion }) => isSuggestion)
  const { suggesting, source } = state
  const chooseSource = ({ target }) => update({ source: target.selectedIndex })
  return html`<section>
    <div class="toolbar">
      <h2>Suggestions</h2>
      ${list.length > 0 && html`<${Action} name="Clear" shortcut="⇧c" action=${act.clearSuggestions} />`}
      <label><small>from </small><select aria-label="Source" onChange=${chooseSource}>
        ${view.sources.map((name, index) => html`<option selected=${index === source}>${name}</option>`)}
      </select></label>
      <${Action} name="Suggest topics" shortcut="⇧s" action=${() => act.suggest('topics')} />
      <${Action} class="primary" name="Suggest tests" shortcut="s" action=${() => act.suggest('tests')} />
    </div>
    <${Problem} place="suggest" />
    ${
      (suggesting || list.length > 0) &&
      html`<div class="panel">
        ${suggesting && html`<div class="more" role="status"><span class="spinner" /> Looking for ${suggesting.kind}… <${Action} name="Cancel" shortcut="esc" action=${() => suggesting.controller.abort()} /></div>`}
        <${Grid} label="Suggestions" list=${list} view=${view} />
        <${More} name="suggestions" ...${view.suggestions} />
      </div>`
    }
  </section>`
}

function onFilterKey(event) {
  if (!['Enter', 'Escape', 'ArrowDown'].includes(event.key)) return
  event.preventDefault()
  event.target.blur()
  if (event.key === 'Escape') act.show({ filter: '' })
  update({ wantsFocus: true })
}

export function Tests({ view }) {
  const list = items().filter(({ isSuggestion }) => !isSuggestion)
  const { filter, list: shown } = state.query
  const adding = {
    'add-test': 'A new input: a text, a {template|pattern}, or JSON',
    'add-topic': 'Name of the new topic',
  }[state.editing?.kind]
  const choice = ([name, text]) =>
    (name === 'all' || name === shown || view.counts[name] > 0) &&
    html`<${Action} name=${html`${text} ${name !== 'all' && html`<b>${number(view.counts[name])}</b>`}`} aria-pressed=${name === shown} action=${() => act.show({ list: name })} />`
  const emptiness =
    filter || shown !== 'all'
      ? 'Nothing here matches.'
      : html`Nothing here yet. Press <kbd>s</kbd> for suggestions, <kbd>n</kbd> to write a test, or <kbd>t</kbd> to add a topic.`
  return html`<section>
    <div class="toolbar">
      <h2>Tests</h2>
      <div class="lists">${Object.entries(LISTS).map(choice)}</div>
      <${Action} name="New topic" shortcut="t" action=${() => act.startEditing('add-topic')} />
      <${Action} name="New test" shortcut="n" action=${() => act.startEditing('add-test')} />
      <input id="filter" type="search" aria-label="Filter" placeholder="Filter ( / )" value=${filter} onKeyDown=${onFilterKey} onInput=${({ target }) => act.show({ filter: target.value })} />
    </div>
    <div class="panel">
      ${adding && html`<div class="adding"><${Editor} key=${adding} label=${adding} /></div>`}
      <${Grid} label="Tests" list=${list} view=${view} />
      ${list.length === 0 && !adding && html`<p class="empty">${emptiness}</p>`}
      <${More} name="tests" ...${view.tests} />
    </div>
  </section>`
}

export function Footer({ view }) {
  const { selected, saving, status } = state
  const item = current()
  const hasTests = chosen().some(({ kind }) => kind === 'test')
  const isOne = selected.size === 0 && item
  const progress = view.unanswered > 0 && `Asking the model: ${number(view.unanswered)} to go`
  const message = selected.size > 0 ? `${number(selected.size)} selected` : saving > 0 ? 'Saving…' : status || progress
  return html`<footer><div>
    <span role="status">${state.errors.has('status') ? html`<${Problem} place="status" />` : message}</span>
    ${hasTests && html`<${Action} name="Pass" shortcut="p" action=${() => act.mark('pass')} /><${Action} name="Fail" shortcut="f" action=${() => act.mark('fail')} /><${Action} name="Off topic" shortcut="o" action=${() => act.mark('off_topic')} />`}
    ${isOne && hasTests && html`<${Action} name="Right output" shortcut="w" action=${() => act.startEditing('output', item)} /><${Action} name="Edit" shortcut="e" action=${() => act.enter()} />`}
    ${isOne && !hasTests && !item.isSuggestion && html`<${Action} name="Rename" shortcut="e" action=${() => act.startEditing('rename', item)} />`}
    ${chosen().length > 0 && html`<${Action} name="Move" shortcut="m" action=${chooseTarget} /><${Action} name="Delete" shortcut="del" action=${() => act.remove()} />`}
    <${Action} name="Undo" shortcut="u" title=${view.undo} disabled=${!view.undo} action=${act.undo} />
    ${view.redo && html`<${Action} name="Redo" shortcut="⇧u" title=${view.redo} action=${act.redo} />`}
    <${Action} name="Keys" shortcut="?" action=${() => update({ dialog: 'help' })} />
  </div></footer>`
}
