import type { Failure, FailureKind } from '../../engine/events/events.ts'
import { asRow, asText, parseJson } from './fields.ts'

export function failureKindOfStatus(status: number | undefined): FailureKind {
  if (status === 401 || status === 403) return 'access'
  if (status === 402) return 'quota'
  if (status === 413) return 'context'
  if (status === 429) return 'rate-limit'
  return status !== undefined && status >= 500 ? 'overloaded' : 'other'
}

/** Providers' messages often arrive as a status and a raw JSON body. This keeps the sentence inside. */
export function describeFailure(kind: FailureKind, raw: string): Failure {
  const start = raw.indexOf('{')
  const body = start < 0 ? undefined : parseJson(raw.slice(start, raw.lastIndexOf('}') + 1))
  if (body === undefined) return { kind, message: raw }
  const { error, message, detail, title } = asRow(body)
  const sentence = [asRow(error).message, error, message, detail, title].map(asText).find(Boolean)
  return { kind, message: sentence ?? raw.slice(0, start).trim() }
}
