const PAGE_SIZE = 100
const TIMEOUT_MS = 30_000

export class GitHubError extends Error {
  constructor(response) {
    super(`GitHub answered ${response.status}`)
    const rateLimited = response.headers.get('x-ratelimit-remaining') === '0' || response.headers.has('retry-after')
    this.readOnly = response.status === 403 && !rateLimited
  }
}

function client(api, token) {
  return async (method, path, body) => {
    const response = await fetch(api + path, {
      method,
      headers: {
        accept: 'application/vnd.github+json',
        authorization: `Bearer ${token}`,
        'content-type': 'application/json',
      },
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    })
    if (!response.ok) throw new GitHubError(response)
    return response.json()
  }
}

async function findComment(request, path, marker) {
  // A workflow's own token has no user to look up, and writes as a bot.
  const self = await request('GET', '/user').catch(() => undefined)
  const isOurs = ({ user, body }) =>
    body?.startsWith(marker) && (self ? user?.login === self.login : user?.type === 'Bot')
  for (let page = 1; ; page++) {
    const comments = await request('GET', `${path}?per_page=${PAGE_SIZE}&page=${page}`)
    const ours = comments.find(isOurs)
    if (ours || comments.length < PAGE_SIZE) return ours
  }
}

/** Writes or rewrites the one comment that starts with `marker`, and says what it did. */
export async function upsertComment({ api, token, repository, pull, marker, text }) {
  const request = client(api, token)
  const comments = `/repos/${repository}/issues/${pull.number}/comments`
  const existing = await findComment(request, comments, marker)
  const { head } = await request('GET', `/repos/${repository}/pulls/${pull.number}`)
  if (head.sha !== pull.head.sha) return 'The pull request has a newer commit, so the comment is left to its run.'

  const body = `${marker}\n${text}`
  if (existing) await request('PATCH', `/repos/${repository}/issues/comments/${existing.id}`, { body })
  else await request('POST', comments, { body })
  return existing ? 'Updated the comment.' : 'Wrote the comment.'
}
