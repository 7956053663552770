import { maskSecrets } from '../../engine/view/secrets.ts'
import type { Message } from '../../text/alerts.ts'
import { codeOf, messageOf } from '../../util/errors.ts'
import type { DeliveryFailure } from '../delivery-queue.ts'

const TIMEOUT_MS = 10_000
const REASON_LIMIT = 200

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

/** ntfy refuses with a short body such as `{"code":42908,"error":"limit reached: daily message quota reached"}`. */
async function statedReason({ body }: Response): Promise<string | undefined> {
  // The first chunk holds all of that, and another server's body may have no end.
  for await (const chunk of body ?? []) {
    const { error } = JSON.parse(Buffer.from(chunk).toString())
    return typeof error === 'string' ? maskSecrets(error).slice(0, REASON_LIMIT) : undefined
  }
  return undefined
}

/**
 * Publishes as JSON to the server's root, so that no text enters a header. That also keeps the topic,
 * which is as good as a password, out of the address. Resolves to why it failed, if it did.
 */
export async function publish(
  { server, topic, token }: Topic,
  { title, body }: Message,
  priority: number,
): Promise<DeliveryFailure | undefined> {
  const failure = (detail: string, isRefusal = false): DeliveryFailure => ({
    problem: { code: 'phone-failed', host: new URL(server).host, detail },
    isRefusal,
  })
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
    if (response.ok) return void (await response.body?.cancel())
    const { status, statusText } = response
    const reason = await statedReason(response).catch(() => undefined)
    return failure(`HTTP ${status} ${reason ?? statusText}`.trim(), status < 500)
  } catch (error) {
    return failure(reasonOf(error))
  }
}
