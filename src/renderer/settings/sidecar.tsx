import { useState } from 'preact/hooks'
import { formatCount } from '../../text/format.ts'
import { SIDECAR_WORDS } from '../../text/notes/index.ts'
import { ask } from '../bridge.ts'
import { usePage } from '../context.ts'
import type { EndpointChoice } from '../contract.ts'
import { useLoaded } from '../hooks.ts'
import { Icon } from '../icons.tsx'
import { useTerms } from '../notes/offer.tsx'
import { Problems } from '../problems.tsx'
import { FormPage, SavedSecret, TextField, useForm } from './form.tsx'

const PRODUCT_NAMES = { deepseek: 'DeepSeek', ollama: 'Ollama', 'llama.cpp': 'llama.cpp' }

export function SidecarPage() {
  const { sidecar, language, words: common } = usePage()
  const words = SIDECAR_WORDS[language].settings
  const [choice, setChoice] = useState(sidecar.chosen)
  const [edits, setEdits] = useState(0)
  const edited = () => setEdits(edits + 1)
  const key = useLoaded(() => ask('sidecarKeyState', choice), `${choice} ${edits}`).value ?? 'none'
  const { refused, onSubmit } = useForm((value) =>
    ask('turnSidecarOn', choice, value('model'), value('apiKey')).finally(edited),
  )
  return (
    <FormPage heading={words.heading} intro={words.intro}>
      <form class="section" onSubmit={onSubmit}>
        <Provider choice={choice} onChange={setChoice} />
        <p class="secondary terms">{useTerms(choice)}</p>
        {/* Keyed, so that a model or key typed for one provider does not stay for the next. */}
        <div key={choice}>
          <TextField
            name="model"
            refused={refused}
            initial={(choice === sidecar.chosen && sidecar.model) || ''}
          />
          <TextField name="apiKey" refused={refused} placeholder={key === 'none' ? undefined : '••••••••'} />
          <SavedSecret state={key} onForget={() => ask('forgetSidecarKey', choice).then(edited)} />
        </div>
        <div class="actions">
          <button type="submit" class="button">
            {sidecar.on ? common.phone.save : words.turnOn}
          </button>
          {sidecar.on && (
            <button type="button" class="quiet end" onClick={() => ask('turnSidecarOff')}>
              {common.phone.turnOff}
            </button>
          )}
        </div>
        <p class="outcome secondary" role="status">
          {sidecar.on ? words.isOn(formatCount(sidecar.spent, language)) : words.isOff}
        </p>
      </form>
      <Problems />
    </FormPage>
  )
}

function Provider({ choice, onChange }: { choice: EndpointChoice; onChange(choice: EndpointChoice): void }) {
  const { sidecar, language } = usePage()
  return (
    <label class="setting">
      {SIDECAR_WORDS[language].settings.provider}
      <select
        value={choice}
        onChange={(event) => onChange(sidecar.endpoints[event.currentTarget.selectedIndex]?.choice ?? choice)}
      >
        {sidecar.endpoints.map((endpoint) => (
          <option key={endpoint.choice} value={endpoint.choice}>
            {endpoint.choice === 'own' ? endpoint.host : PRODUCT_NAMES[endpoint.choice]}
          </option>
        ))}
      </select>
      <Icon name="forward" />
    </label>
  )
}
