import { affirmed, negated } from './sentences.js'

const words = {
  praise: {
    adjective: ['good', 'great', 'excellent', 'amazing', 'beautiful', 'fun', 'nice', 'perfect', 'exciting', 'clever'],
    verb: ['like', 'love', 'enjoy', 'appreciate'],
    noun: ['success', 'pleasure', 'masterpiece', 'joy'],
  },
  blame: {
    adjective: ['bad', 'awful', 'terrible', 'boring', 'ugly', 'poor', 'annoying', 'stupid', 'nasty', 'weak'],
    verb: ['hate', 'dislike', 'regret', 'resent'],
    noun: ['failure', 'mess', 'disaster', 'bore'],
  },
  thing: ['film', 'book', 'meal', 'flight', 'show', 'service', 'story', 'room', 'game', 'trip'],
}

const denials = [
  'The {thing} is not {adjective}.',
  "That {thing} wasn't {adjective} at all.",
  'This is not {a:adjective} {thing}.',
  'The {thing} was never {adjective}.',
  'The {thing} was not {a:noun}.',
  'This {thing} is no {noun}.',
  "I didn't {verb} the {thing}.",
  'We do not {verb} this {thing}.',
  'There is nothing {adjective} about the {thing}.',
  'Not one part of the {thing} was {adjective}.',
]

const distantDenials = [
  "I don't think the {thing} is {adjective}.",
  "I can't say that I {verb} this {thing}.",
  'I would not say it was {a:adjective} {thing}.',
  'I did not find the {thing} {adjective}.',
  "We don't feel that the {thing} was {a:noun}.",
  'No one would think the {thing} is {adjective}.',
  'It is not true that the {thing} is {adjective}.',
  'I would never tell you that I {verb} the {thing}.',
  "I don't, after all these years, {verb} that {thing}.",
  'The {thing} is not, in my opinion, {adjective}.',
  "You couldn't, if you were honest, say the {thing} is {adjective}.",
]

const lateDenials = [
  'I thought the {thing} would be {adjective}, but it was not.',
  "I was sure I would {verb} the {thing}, but I didn't.",
  "They say this {thing} is {adjective}. It isn't.",
  'Is the {thing} {adjective}? No.',
  'Did we {verb} the {thing}? Not at all.',
  'The {thing} looked like {a:noun}, but it is not one.',
  "Some people {verb} this {thing}, but I don't.",
]

// Without these, the model could learn that any such phrasing turns a sentence round.
const lookalikes = [
  'I thought the {thing} would be {adjective}, and it was.',
  'They say this {thing} is {adjective}. It is.',
  'Is the {thing} {adjective}? Yes.',
  "I didn't think the {thing} would be {adjective}, but it was.",
  "I don't know why, but I {verb} this {thing}.",
  "I won't lie, the {thing} was {adjective}.",
  'There is no doubt that the {thing} is {adjective}.',
  'The {thing} is not new, and it is {adjective}.',
]

export const practice = {
  'next to the word': negated(denials, words),
  'far before the word': negated(distantDenials, words),
  'after the word': negated(lateDenials, words),
  'that only looks like one': affirmed(lookalikes, words),
}

/** The same words with no negation near them. */
export const plain = affirmed(
  ['The {thing} is {adjective}.', 'I {verb} this {thing}.', 'This {thing} was {a:noun}.'],
  words,
)
