// Draws and searches the cases of report.html. They come as JSON, in the form of src/report/html/case-rows.ts, and
// only a few at a time become elements, so the page stays quick however many there are.

const FIRST_ROWS = 5
const MORE_ROWS = 50
const LONG_TEXT = 500
const TYPING_PAUSE_MS = 120

const search = document.querySelector('#search')
const number = (value) => value.toLocaleString('en-US')

/** Children that are strings become text, never markup. */
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties)
  node.append(...children.flat().filter(Boolean))
  return node
}

/** A long stretch shows its two ends, and the middle on request. */
function folded(text) {
  if (text.length <= LONG_TEXT) return text
  const points = [...text]
  const kept = LONG_TEXT / 4
  const middle = points.slice(kept, -kept)
  const unfold = element('button', { className: 'unfold' }, `${number(middle.length)} more characters`)
  const whole = element('span', { tabIndex: 0 }, points.slice(0, kept).join(''), unfold, points.slice(-kept).join(''))
  unfold.onclick = () => {
    whole.replaceChildren(text)
    whole.focus()
  }
  return whole
}

function drawPart(part) {
  if (typeof part === 'string') return folded(part)
  const [from, to] = part
  return [from && element('del', {}, folded(from)), to && element('ins', {}, folded(to))]
}

function drawRow({ text, answers, expected, reason, meta }) {
  const said = answers.map(([answer, scores], index) =>
    element('div', {}, index > 0 && '→ ', element('b', {}, folded(answer)), ' ', element('small', {}, scores)),
  )
  const notes = [expected && `expected ${expected}`, reason, meta].filter(Boolean).join(' · ')
  const input = element('div', { className: 'input', dir: 'auto' }, text.flatMap(drawPart))
  return element('li', {}, element('div', {}, input, element('small', {}, folded(notes))), element('div', {}, said))
}

/** The input and the variant are each searched whole, so that a phrase may span a changed word. */
function searchText({ text, answers, expected, reason, meta }) {
  const side = (index) => text.map((part) => (typeof part === 'string' ? part : part[index])).join('')
  return [side(0), side(1), ...answers.map(([answer]) => answer), expected, reason, meta].join('\n').toLowerCase()
}

function matches(row, query) {
  row.searchText ??= searchText(row)
  return row.searchText.includes(query)
}

function drawRows({ rows, total }, isFiltered) {
  const list = element('ol', {}, rows.slice(0, FIRST_ROWS).map(drawRow))
  const progress = element('small', {})
  const more = element('button', {}, 'Show more')
  function update() {
    const shown = list.childElementCount
    const sample = !isFiltered && total > rows.length ? ` kept as examples of ${number(total)}` : ''
    progress.textContent = `${number(shown)} of ${number(rows.length)}${sample}`
    more.hidden = shown === rows.length
  }
  more.onclick = () => {
    const added = rows.slice(list.childElementCount, list.childElementCount + MORE_ROWS).map(drawRow)
    list.append(...added)
    update()
    if (more.hidden) Object.assign(added[0], { tabIndex: 0 }).focus()
  }
  update()
  return [list, element('div', { className: 'more' }, more, progress)]
}

function drawLists(lists, isFiltered) {
  const panel = element('div', {})
  const buttons = lists.map((list) => {
    const count = element('b', {}, number(isFiltered ? list.rows.length : list.total))
    return element('button', { onclick: () => choose(list) }, `${list.title} `, count)
  })
  function choose(chosen) {
    for (const [index, button] of buttons.entries()) button.setAttribute('aria-pressed', lists[index] === chosen)
    panel.replaceChildren(...drawRows(chosen, isFiltered))
  }
  if (lists.length > 0) choose(lists[0])
  return [element('div', { className: 'choices' }, buttons), panel]
}

class Card {
  #lists
  #query = ''
  #isDrawn = false

  constructor(details) {
    this.details = details
    details.addEventListener('toggle', () => this.#draw())
    this.#draw()
  }

  /** Keeps all of a check whose name matches, and otherwise its cases that do. Returns how many cases matched. */
  filter(query) {
    const isNamed = this.details.querySelector('.name').textContent.toLowerCase().includes(query)
    this.#query = isNamed ? '' : query
    const lists = isNamed ? [] : this.#matchingLists()
    // A newly failing or fixed case is in two lists.
    const count = new Set(lists.flatMap(({ rows }) => rows.map((row) => row.searchText))).size
    const mark = this.details.querySelector('mark')
    mark.hidden = isNamed
    mark.textContent = `${number(count)} matching`
    this.details.hidden = !isNamed && count === 0
    this.#isDrawn = false
    this.#draw()
    return count
  }

  #matchingLists() {
    this.#lists ??= JSON.parse(this.details.querySelector('script').textContent)
    if (!this.#query) return this.#lists
    return this.#lists
      .map((list) => ({ ...list, rows: list.rows.filter((row) => matches(row, this.#query)) }))
      .filter(({ rows }) => rows.length > 0)
  }

  #draw() {
    if (this.#isDrawn || !this.details.open) return
    this.#isDrawn = true
    this.details.querySelector('.cases').replaceChildren(...drawLists(this.#matchingLists(), this.#query !== ''))
  }
}

const cards = Array.from(document.querySelectorAll('.check'), (details) => new Card(details))

function applySearch() {
  const query = search.value.trim().toLowerCase()
  const cases = cards.reduce((sum, card) => sum + card.filter(query), 0)
  const shown = cards.filter(({ details }) => !details.hidden)
  const found = `${shown.length} of ${cards.length} checks${cases > 0 ? `, ${number(cases)} matching` : ''}`
  document.querySelector('#found').textContent = query && (shown.length > 0 ? found : 'Nothing matches')
  if (query && shown.length > 0) shown[0].details.open = true
}

function reveal(hash) {
  const details = cards.find((card) => `#${card.details.id}` === hash)?.details
  if (!details) return
  if (search.value) {
    search.value = ''
    applySearch()
  }
  details.open = true
  details.querySelector('summary').focus()
  details.scrollIntoView()
}

if (search) {
  let timer
  search.addEventListener('input', () => {
    clearTimeout(timer)
    timer = setTimeout(applySearch, TYPING_PAUSE_MS)
  })
  document.addEventListener('keydown', (event) => {
    if (event.key !== '/' || event.target === search || event.ctrlKey || event.metaKey) return
    event.preventDefault()
    search.focus()
  })
  for (const link of document.querySelectorAll('a[href^="#check"]')) {
    link.addEventListener('click', (event) => {
      event.preventDefault()
      history.replaceState(null, '', link.hash)
      reveal(link.hash)
    })
  }
  reveal(location.hash)
}
