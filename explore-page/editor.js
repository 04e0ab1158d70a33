import { useLayoutEffect, useRef } from 'preact/hooks'
import { finishEditing, stopEditing } from './actions.js'
import { html } from './html.js'
import { state } from './state.js'

export const isEditing = (kind, key) => state.editing?.kind === kind && state.editing.key === key

export function Problem({ place, children }) {
  const message = state.errors.get(place)
  return message && html`<p class="problem" role="alert">${message} ${children}</p>`
}

/** Enter saves and Escape cancels. With `choices` it is one line that offers them, and else Shift+Enter adds a line. */
export function Editor({ label, text = '', choices, isReplaced }) {
  const field = useRef()
  useLayoutEffect(() => {
    field.current.value = text
    field.current.focus()
    if (isReplaced) field.current.select()
  }, [])

  function finish() {
    const { value } = field.current
    const isSame = value === text.replace(/\r\n?/g, '\n') && state.editing.kind !== 'output'
    if (isSame) stopEditing()
    else if (state.saving === 0 || !state.editing.isSent) finishEditing(value)
  }

  function onKeyDown(event) {
    if (event.isComposing) return
    if (event.key === 'Escape') stopEditing()
    if (event.key !== 'Enter' || event.shiftKey) return
    event.preventDefault()
    finish()
  }

  const shared = { ref: field, 'aria-label': label, placeholder: label, dir: 'auto', onKeyDown }
  return html`<div class="editor" onClick=${(event) => event.stopPropagation()} onDblClick=${(event) => event.stopPropagation()}>
    ${choices ? html`<input ...${shared} list="choices" />` : html`<textarea ...${shared} rows="1" />`}
    ${choices && html`<datalist id="choices">${choices.map((choice) => html`<option value=${choice} />`)}</datalist>`}
    <button onClick=${finish}>Save <kbd>↵</kbd></button>
    <button onClick=${stopEditing}>Cancel <kbd>esc</kbd></button>
    <${Problem} place="editor" />
  </div>`
}
