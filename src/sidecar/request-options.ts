/** The members of a request besides its model and messages. Endpoints that call themselves OpenAI-compatible differ in these. */
import type { SidecarSettings } from '../store/settings-schema.ts'
import { endpointOf } from './endpoint.ts'

export type RequestOptions = Record<string, unknown>

/** Each of OpenAI's reasoning models takes some of these, and its other models take none. */
const EFFORTS = ['none', 'minimal', 'low']

export function firstOptions(settings: SidecarSettings): RequestOptions {
  const { tokenLimit, noReasoning } = endpointOf(settings)
  return { [tokenLimit]: settings.maxTokens, response_format: { type: 'json_object' }, ...noReasoning }
}

/**
 * What to send next after a refusal that names one of the options, or undefined if it names none. What the user
 * set in `extraBody` stays. The limit on tokens is only ever renamed, so that no answer goes unbounded.
 */
export function optionsAfterRefusal(
  options: RequestOptions,
  refusal: string,
  { extraBody }: SidecarSettings,
): RequestOptions | undefined {
  const isRefused = (member: string, word = member) =>
    options[member] !== undefined && !(member in extraBody) && refusal.includes(word)
  if (isRefused('max_tokens', 'max_completion_tokens'))
    return { ...options, max_tokens: undefined, max_completion_tokens: options.max_tokens }
  if (isRefused('reasoning_effort'))
    return { ...options, reasoning_effort: EFFORTS[EFFORTS.indexOf(String(options.reasoning_effort)) + 1] }
  // LM Studio has no `json_object`. The instructions ask for JSON anyway.
  return isRefused('response_format') ? { ...options, response_format: undefined } : undefined
}
