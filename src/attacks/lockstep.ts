import { pacer } from '../core/pace.js'

/** Enough jobs at a time to fill a model's batches when each asks one question. */
const WIDTH = 256

export type Ask<Q, A> = (questions: readonly Q[]) => Promise<A[]>

interface Request<Q, A> {
  questions: readonly Q[]
  resolve(answers: A[]): void
}

/**
 * Runs jobs side by side, and answers their questions in one call once all of them wait. A job may have one
 * question list open at a time. The first error ends the run, and no job gets another answer.
 */
export async function inLockstep<T, R, Q, A>(
  items: readonly T[],
  answer: Ask<Q, A>,
  job: (item: T, ask: Ask<Q, A>) => Promise<R>,
): Promise<R[]> {
  const pace = pacer()
  const results: R[] = []
  const waiting: Request<Q, A>[] = []
  const errors: unknown[] = []
  let started = 0
  let running = 0
  let wake = (): void => {}

  const ask: Ask<Q, A> = (questions) =>
    new Promise((resolve) => {
      waiting.push({ questions, resolve })
      wake()
    })

  async function start(index: number): Promise<void> {
    running++
    try {
      results[index] = await job(items[index] as T, ask)
    } catch (error) {
      errors.push(error)
    }
    running--
    wake()
  }

  async function answerAll(requests: Request<Q, A>[]): Promise<void> {
    const answers = await answer(requests.flatMap(({ questions }) => questions))
    let position = 0
    for (const { questions, resolve } of requests) {
      resolve(answers.slice(position, position + questions.length))
      position += questions.length
      await pace()
    }
  }

  while (errors.length === 0 && (started < items.length || running > 0)) {
    if (started < items.length && running < WIDTH) void start(started++)
    else if (waiting.length === running) await answerAll(waiting.splice(0))
    else {
      await new Promise<void>((resolve) => {
        wake = resolve
      })
    }
    await pace()
  }
  if (errors.length > 0) throw errors[0]
  return results
}
