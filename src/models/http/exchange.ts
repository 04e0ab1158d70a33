import type { Dispatcher } from 'undici'

export interface Request {
  url: URL
  headers: Record<string, string>
  /** Sent with POST. Without it, the request is a GET. */
  body?: string
}

export interface Response {
  status: number
  headers: Record<string, string | string[] | undefined>
  text: string
}

const MOST_REDIRECTS = 3
const dispatchers = new Map<string, Dispatcher>()

/** One request and its whole response. Follows a redirect only on the same server, so that no key goes elsewhere. */
export async function exchange(request: Request, signal: AbortSignal, redirects = 0): Promise<Response> {
  const undici = await import('undici')
  const { url, body } = request
  const { statusCode, headers, ...response } = await undici.request(url, {
    method: body === undefined ? 'GET' : 'POST',
    headers: { accept: 'application/json', ...(body && { 'content-type': 'application/json' }), ...request.headers },
    body,
    signal,
    dispatcher: await dispatcherFor(url),
    // The signal holds the one time limit.
    headersTimeout: 0,
    bodyTimeout: 0,
  })
  const text = await response.body.text()
  const keepsMethod = statusCode === 307 || statusCode === 308
  const target = keepsMethod && typeof headers.location === 'string' ? new URL(headers.location, url) : undefined
  if (target?.origin === url.origin && redirects < MOST_REDIRECTS) {
    return exchange({ ...request, url: target }, signal, redirects + 1)
  }
  return { status: statusCode, headers, text }
}

async function dispatcherFor(url: URL): Promise<Dispatcher> {
  const { Agent, ProxyAgent } = await import('undici')
  const proxy = proxyFor(url)
  if (!dispatchers.has(proxy)) dispatchers.set(proxy, proxy ? new ProxyAgent(proxy) : new Agent())
  return dispatchers.get(proxy)!
}

/** The proxy that the usual environment variables name for this URL, or "". This machine is reached directly. */
export function proxyFor(url: URL, env = process.env): string {
  const variable = (name: string): string => env[name] || env[name.toUpperCase()] || ''
  const port = url.port || (url.protocol === 'https:' ? '443' : '80')
  const isExempt = (entry: string): boolean => {
    const host = entry.replace(/^\*?\./, '').replace(new RegExp(`:${port}$`), '')
    return entry === '*' || url.hostname === host || url.hostname.endsWith(`.${host}`)
  }
  const exemptions = variable('no_proxy')
    .toLowerCase()
    .split(/[,\s]+/)
    .filter(Boolean)
  if (/^(localhost|127(\.\d+){3}|\[::1\]|0\.0\.0\.0)$/.test(url.hostname) || exemptions.some(isExempt)) return ''
  const proxy = variable(url.protocol === 'https:' ? 'https_proxy' : 'http_proxy')
  return proxy === '' || proxy.includes('://') ? proxy : `http://${proxy}`
}
