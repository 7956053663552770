import { needsUser } from '../engine/notify/dot.ts'
import type { SessionView } from '../engine/view/snapshot.ts'
import type { SessionText } from '../text/verdicts/index.ts'
import { ask } from './bridge.ts'
import { usePage } from './context.ts'
import { HookOffers } from './hook-offer.tsx'

interface VerdictProps {
  session: SessionView
  text: SessionText
}

export function Status({ text }: Pick<VerdictProps, 'text'>) {
  return (
    <span class="status">
      <span class="label">{text.standing}</span> · {text.duration}
    </span>
  )
}

export function Why({ session, text: { lead, quote, next } }: VerdictProps) {
  const isCommandHidden = session.reason === 'approval' && !session.evidence.call
  return (
    <div class="why">
      <p>{lead}</p>
      {quote && <p class={quote.code ? 'code' : 'prose'}>{quote.text}</p>}
      {next && <p class="secondary">{next}</p>}
      {isCommandHidden && !session.host && <HookOffers session={session} />}
    </div>
  )
}

export function Actions({ session }: { session: SessionView }) {
  const { words, go } = usePage()
  const { key, episode } = session
  const goThere = async () => {
    if (!(await ask('goToSession', key))) go({ view: 'session', key, unreachable: true })
  }
  return (
    <div class="actions">
      <button type="button" class="button" onClick={goThere}>
        {words.goToSession}
      </button>
      {needsUser(session) && episode && (
        <button
          type="button"
          class="quiet"
          onClick={({ currentTarget }) => {
            // This button is about to go, and would take the keyboard's place with it.
            currentTarget.closest('li, main')?.querySelector('button')?.focus()
            ask('dismiss', episode)
          }}
        >
          {words.dismiss}
        </button>
      )}
    </div>
  )
}
