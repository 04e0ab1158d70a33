import htm from 'htm'
import { h } from 'preact'

/** Values in the template become text, never markup. */
export const html = htm.bind(h)

export const number = (value) => value.toLocaleString('en-US')

export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? '' : 's'}`
