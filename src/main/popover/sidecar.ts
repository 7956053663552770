import { ENDPOINT_CHOICES, type EndpointChoice, type SidecarState } from '../../renderer/contract.ts'
import { dollarsAtDeepSeek } from '../../sidecar/cost.ts'
import { endpointOf, isSendableKey } from '../../sidecar/endpoint.ts'
import type { SidecarSettings } from '../../store/settings-schema.ts'
import { tokensSpent } from '../../store/spending.ts'
import { saveSettings } from './edits.ts'
import type { PopoverHost } from './host.ts'
import type { Handlers } from './requests.ts'

const choiceOf = ({ baseUrl, provider = 'deepseek' }: SidecarSettings): EndpointChoice =>
  baseUrl ? 'own' : provider

const endpointFor = (choice: EndpointChoice, settings: SidecarSettings) =>
  endpointOf(choice === 'own' || choice === choiceOf(settings) ? settings : { provider: choice })

export function sidecarState(host: PopoverHost): SidecarState {
  const settings = host.alertService.settings().sidecar
  const { mode, asked, model, dailyTokens, baseUrl } = settings
  const on = mode === 'smart'
  const endpoints = ENDPOINT_CHOICES.filter((choice) => choice !== 'own' || baseUrl).map((choice) => {
    const endpoint = endpointFor(choice, settings)
    const dollars = endpoint.isDeepSeek ? dollarsAtDeepSeek(dailyTokens) : undefined
    return { choice, host: endpoint.host, dollars }
  })
  const spent = on ? tokensSpent(host.paths.data, Date.now()) : 0
  return { on, asked, model, dailyTokens, spent, chosen: choiceOf(settings), endpoints }
}

export function createSidecarEdits(host: PopoverHost) {
  const settings = () => host.alertService.settings().sidecar
  const keyFor = (choice: EndpointChoice) => host.sidecarKey(endpointFor(choice, settings()).origin)
  const save = (patch: object) => saveSettings(host, { sidecar: { ...patch, asked: true } })

  return {
    answerSidecarOffer: () => save({}),
    async turnSidecarOn(choice, model, key) {
      const { isDeepSeek, keyVariable = '' } = endpointFor(choice, settings())
      const hasKey = keyFor(choice).state() !== 'none' || process.env[keyVariable]
      if (key ? !isSendableKey(key) : isDeepSeek && !hasKey) return 'apiKey'
      if (key) await keyFor(choice).set(key)
      // What was meant for one endpoint, a key's variable above all, must not pass to the next.
      const move = { provider: choice, baseUrl: null, keyVariable: null, extraBody: null }
      const stays = choice === 'own' || choice === choiceOf(settings())
      save({ mode: 'smart', model: model || null, ...(!stays && move) })
      return undefined
    },
    turnSidecarOff: () => save({ mode: 'free' }),
    sidecarKeyState: (choice) => keyFor(choice).state(),
    forgetSidecarKey: (choice) => keyFor(choice).set(undefined),
  } satisfies Partial<Handlers>
}
