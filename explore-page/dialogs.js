import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import { move } from './actions.js'
import { counted, html } from './html.js'
import { KEYS } from './keys.js'
import { chosen, update } from './state.js'

const MOST_TARGETS = 12
const SIGNS = {
  ArrowDown: '↓',
  ArrowUp: '↑',
  ArrowLeft: '←',
  ArrowRight: '→',
  ' ': 'space',
  Escape: 'esc',
  Enter: '↵',
  Backspace: '⌫',
}

const close = () => update({ dialog: undefined, wantsFocus: true })

function Dialog({ title, children, ...rest }) {
  const dialog = useRef()
  useLayoutEffect(() => dialog.current.showModal(), [])
  return html`<dialog ref=${dialog} aria-label=${title} onClose=${close} onClick=${({ target }) => target === dialog.current && close()} ...${rest}>
    <div><h2>${title}</h2>${children}</div>
  </dialog>`
}

const shown = (key) => SIGNS[key] ?? key.replace(/\b[A-Z]$/, (capital) => `⇧${capital.toLowerCase()}`)

export function Help() {
  return html`<${Dialog} title="Keys" class="help">
    <div class="groups">
      ${Object.entries(KEYS).map(
        ([group, bindings]) => html`<section>
          <h3>${group}</h3>
          <dl>${bindings.map(([keys, text]) => html`<dt>${keys.slice(0, 2).map((key) => html`<kbd>${shown(key)}</kbd>`)}</dt><dd>${text}</dd>`)}</dl>
        </section>`,
      )}
    </div>
  <//>`
}

export function MoveTo({ topics }) {
  const [text, setText] = useState('')
  const [place, setPlace] = useState(0)
  const [keys] = useState(() => chosen().map(({ key }) => key))
  const found = topics
    .filter(
      ({ key, path }) =>
        path.toLowerCase().includes(text.toLowerCase()) && !keys.some((moved) => `${key}/`.startsWith(`${moved}/`)),
    )
    .slice(0, MOST_TARGETS)

  function choose(topic) {
    close()
    move(keys, topic.key)
  }

  function onKeyDown(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key]
    if (step) setPlace((place + step + found.length) % found.length || 0)
    else if (event.key === 'Enter' && found[place]) choose(found[place])
    else return
    event.preventDefault()
  }

  function onInput({ target }) {
    setText(target.value)
    setPlace(0)
  }

  return html`<${Dialog} title="Move ${counted(keys.length, 'item')} to" class="targets">
    <input role="combobox" aria-label="Topic" aria-controls="targets" aria-expanded="true" aria-activedescendant="target-${place}"
      placeholder="Type a part of the topic" ...${{ onInput, onKeyDown }} />
    <div role="listbox" id="targets">
      ${found.map((topic, index) => html`<div role="option" id="target-${index}" aria-selected=${index === place} onClick=${() => choose(topic)}>${topic.path}</div>`)}
    </div>
    ${found.length === 0 && html`<p><small>No topic has that in its path.</small></p>`}
  <//>`
}
