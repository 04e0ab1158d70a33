import { ModelSpecsError, messageOf } from '../../core/errors.js'
import { canonicalJson } from '../../core/json.js'
import { showList } from '../../core/show.js'
import { errorText, excerpt } from '../http/failures.js'
import type { Answer } from '../source.js'
import { labelScores, matchLabel, type TokenChoice, withoutThinking } from './labels.js'

/** The part of a chat completion that we read. */
export interface Choice {
  message: {
    content?: string | { type?: string; text?: string }[] | null
    refusal?: string | null
    tool_calls?: { function?: { arguments?: string } }[] | null
  }
  finish_reason?: string | null
  logprobs?: { content?: TokenChoice[] | null } | null
}

interface Reading {
  labels?: readonly string[]
  parse?(text: string): unknown
}

/** Throws unless the model answered: some gateways report a failure with status 200. */
export function firstChoice(response: unknown, hide: (text: string) => string): Choice {
  const choice = (response as { choices?: Choice[] } | null)?.choices?.[0]
  if (choice?.message && choice.finish_reason !== 'error' && choice.finish_reason !== 'abort') return choice
  const said = excerpt(errorText(response) ?? errorText(choice) ?? JSON.stringify(response), hide)
  throw new ModelSpecsError(
    `The server's response is not a finished chat completion: ${said}. Check baseURL, and see the server's log.`,
  )
}

/** An answer that cannot be used is the model's own doing, so it fails its case and is shown as given. */
export async function toAnswer(choice: Choice, { labels, parse }: Reading): Promise<Answer> {
  const given = textOf(choice)
  const cut = choice.finish_reason === 'length' ? ' (it was cut off at the token limit)' : ''
  const invalid = (reason: string): Answer => ({ label: given, invalid: reason + cut })
  if (choice.message.refusal) return { label: choice.message.refusal, invalid: 'the model refused' }
  if (choice.finish_reason === 'content_filter') return invalid("the server's content filter stopped the answer")
  const text = withoutThinking(given)
  if (text === '' && given.trim() !== '') return invalid('the model reasoned, but gave no answer')
  if (text === '' && cut) return invalid('the answer is empty')

  let value: unknown = text
  if (parse) {
    try {
      value = await parse(text)
      if (value === undefined) return invalid('parse returned undefined')
      canonicalJson(value)
    } catch (error) {
      return invalid(`parse failed: ${messageOf(error)}`)
    }
  }
  if (!labels) return parse ? { output: value } : text

  const label = typeof value === 'object' ? undefined : matchLabel(String(value), labels)
  if (label === undefined) return invalid(`the answer is none of ${showList(labels)}`)
  const scores = parse ? undefined : labelScores(choice.logprobs?.content ?? [], label, labels)
  return { label, ...(scores && { scores }) }
}

function textOf({ message: { content, tool_calls: calls } }: Choice): string {
  const text = Array.isArray(content) ? content.map((part) => part.text ?? '').join('') : content
  return text || calls?.[0]?.function?.arguments || ''
}
