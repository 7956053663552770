import type { Problem } from '../../engine/view/snapshot.ts'
import type { Message } from '../../text/alerts.ts'
import { codeOf, messageOf } from '../../util/errors.ts'

const TIMEOUT_MS = 10_000

export interface Topic {
  server: string
  topic: string
  token?: string
}

/** fetch reports every network fault as "fetch failed", with the reason as its cause. */
function reasonOf(error: unknown): string {
  const cause = error instanceof Error && error.cause ? error.cause : error
  return messageOf(cause) || String(codeOf(cause))
}

/**
 * Publishes as JSON to the server's root, so that no text enters a header, and the topic, which
 * is as good as a password, no address. Resolves to why it failed, if it did.
 */
export async function publish(
  { server, topic, token }: Topic,
  { title, body }: Message,
  priority: number,
): Promise<Problem | undefined> {
  const failure = (detail: string): Problem => ({ code: 'phone-failed', host: new URL(server).host, detail })
  // fetch would refuse it too, but quote it in the error.
  if (token && !/^[!-~]+$/.test(token))
    return failure('the token holds a space or a character that is not ASCII')
  try {
    const response = await fetch(server.replace(/\/*$/, '/'), {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) },
      body: JSON.stringify({ topic, title, message: body, priority }),
      // Following one would hand the message to a server that the user never named.
      redirect: 'manual',
      signal: AbortSignal.timeout(TIMEOUT_MS),
    })
    await response.body?.cancel()
    return response.ok ? undefined : failure(`HTTP ${response.status} ${response.statusText}`.trim())
  } catch (error) {
    return failure(reasonOf(error))
  }
}
