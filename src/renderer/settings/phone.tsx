import { useState } from 'preact/hooks'
import type { Problem } from '../../engine/view/snapshot.ts'
import { describeProblem } from '../../text/problems.ts'
import { ask } from '../bridge.ts'
import { usePage } from '../context.ts'
import { useLoaded } from '../hooks.ts'
import { Checkbox, FormPage, SavedSecret, TextField, useForm } from './form.tsx'

type Outcome = 'saved' | 'sending' | 'sent' | 'off' | 'forgotten' | Problem

/** 128 random bits, since on a public server the topic is the only password. */
const randomTopic = (): string =>
  `beckon-${Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, '0')).join('')}`

export function PhonePage() {
  const {
    words: { phone: words },
    settings: { phone },
  } = usePage()
  // In an object, so that the same outcome twice is still a change.
  const [last, setLast] = useState<{ outcome?: Outcome }>({})
  const [proposedTopic] = useState(randomTopic)
  const report = (outcome?: Outcome) => setLast({ outcome })
  const token = useLoaded(() => ask('phoneTokenState'), last).value ?? 'none'
  const { refused, onSubmit } = useForm(async (value) => {
    const entered = { server: value('server'), topic: value('topic'), details: value('details') !== '' }
    const field = await ask('setPhone', entered, value('token'))
    report(field ? undefined : 'saved')
    return field
  })
  async function test() {
    report('sending')
    report((await ask('testPhone')) ?? 'sent')
  }
  return (
    <FormPage heading={words.heading} intro={words.intro}>
      <form class="section" onSubmit={onSubmit}>
        <TextField name="server" refused={refused} initial={phone?.server ?? 'https://ntfy.sh'} />
        <TextField name="topic" refused={refused} initial={phone?.topic ?? proposedTopic} />
        <p class="note">{words.topicAdvice}</p>
        <TextField name="token" refused={refused} placeholder={token === 'none' ? undefined : '••••••••'} />
        <SavedSecret state={token} onForget={() => ask('forgetPhoneToken').then(() => report('forgotten'))} />
        <Checkbox name="details" initial={phone?.details}>
          {words.details}
        </Checkbox>
        <div class="actions">
          <button type="submit" class="button">
            {words.save}
          </button>
          {phone && (
            <>
              <button type="button" class="button" onClick={test}>
                {words.test}
              </button>
              <button
                type="button"
                class="quiet end"
                onClick={() => ask('removePhone').then(() => report('off'))}
              >
                {words.turnOff}
              </button>
            </>
          )}
        </div>
        <div role="status">{last.outcome && <OutcomeNote outcome={last.outcome} />}</div>
      </form>
    </FormPage>
  )
}

function OutcomeNote({ outcome }: { outcome: Outcome }) {
  const { words, language } = usePage()
  if (typeof outcome === 'string') return <p class="outcome secondary">{words.phone.outcomes[outcome]}</p>
  return <p class="outcome refusal">{describeProblem(outcome, language).line}</p>
}
