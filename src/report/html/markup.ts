import { printable } from '../../core/show.js'

/** HTML that is safe to put in a page as it is. */
export class Markup {
  constructor(readonly source: string) {}
}

type Content = Markup | string | number | false | undefined | readonly Content[]

/** A template that escapes all it is given but other markup, and leaves out `false` and `undefined`. */
export function html(parts: TemplateStringsArray, ...contents: Content[]): Markup {
  return new Markup(parts.reduce((source, part, index) => source + sourceOf(contents[index - 1]) + part))
}

function sourceOf(content: Content): string {
  if (content === false || content === undefined) return ''
  if (content instanceof Markup) return content.source
  if (typeof content === 'object') return content.map(sourceOf).join('')
  // Colons and brackets too, which a CI log would obey if the page were printed to it.
  return printable(String(content)).replace(/[&<>"'[]|:(?=:)/g, (char) => `&#${char.charCodeAt(0)};`)
}
