import { agentById } from '../agents/registry.ts'
import type { SidecarSettings } from '../store/settings-schema.ts'

export type Provider = NonNullable<SidecarSettings['provider']>

export interface Endpoint {
  /** Absent for an address that belongs to no preset. */
  provider?: Provider
  baseUrl: string
  /** A stored key is for one origin alone. */
  origin: string
  host: string
  /** What a request must hold for the model to answer without reasoning first. */
  noReasoning: Record<string, unknown>
  /** OpenAI's reasoning models refuse the older name, and most other servers ignore the newer one. */
  tokenLimit: 'max_tokens' | 'max_completion_tokens'
  defaultModel?: string
  /** It is DeepSeek's own service, which is known to charge and to need a key. */
  isDeepSeek: boolean
  keyVariable?: string
}

const DEEPSEEK = 'https://api.deepseek.com'
const OPENAI = 'https://api.openai.com'
const NO_EFFORT = { reasoning_effort: 'none' }

const PRESETS: Record<Provider, Pick<Endpoint, 'baseUrl' | 'noReasoning' | 'defaultModel'>> = {
  deepseek: {
    baseUrl: DEEPSEEK,
    noReasoning: { thinking: { type: 'disabled' } },
    defaultModel: 'deepseek-flash',
  },
  ollama: { baseUrl: 'http://127.0.0.1:11434/v1', noReasoning: NO_EFFORT },
  'llama.cpp': {
    baseUrl: 'http://127.0.0.1:9931/v1',
    // Builds that ignore the first pass the second to the model's template.
    noReasoning: { ...NO_EFFORT, chat_template_kwargs: { enable_thinking: false } },
  },
}

export function endpointOf(
  settings: Pick<SidecarSettings, 'provider' | 'baseUrl' | 'keyVariable'>,
): Endpoint {
  const baseUrl = (settings.baseUrl ?? PRESETS[settings.provider ?? 'deepseek'].baseUrl).replace(/\/+$/, '')
  const { origin, host } = new URL(baseUrl)
  const isDeepSeek = origin === DEEPSEEK
  const provider = settings.provider ?? (isDeepSeek ? 'deepseek' : undefined)
  const keyVariable = settings.keyVariable ?? (isDeepSeek ? 'DEEPSEEK_API_KEY' : undefined)
  const preset = provider ? PRESETS[provider] : { noReasoning: NO_EFFORT }
  const tokenLimit = origin === OPENAI ? 'max_completion_tokens' : 'max_tokens'
  return { ...preset, tokenLimit, provider, baseUrl, origin, host, isDeepSeek, keyVariable }
}

/** It goes into a header. fetch would refuse another too, but quote it in the error. */
export const isSendableKey = (key: string): boolean => /^[!-~]+$/.test(key)

/** Most agents' models are among the dearest there are, and are not followed. */
export const modelToFollow = (agent: string, model: string | undefined): string | undefined =>
  agentById(agent)?.hasCheapModels ? model : undefined

/** For when the settings name no model. `served` is what the endpoint lists. */
export function chooseModel(
  { defaultModel }: Endpoint,
  followed: string | undefined,
  served: readonly string[],
): string | undefined {
  if (followed && served.includes(followed)) return followed
  // Ollama lists its cloud models too, and one of those would take the request off this machine.
  const local = served.filter((model) => !/[:-]cloud$/.test(model))
  return defaultModel ?? (local.length === 1 ? local[0] : undefined)
}
