import { needsUser } from '../engine/notify/dot.ts'
import type { SessionView } from '../engine/view/snapshot.ts'
import { nameDetails, projectName } from '../text/session-name.ts'
import type { Quote, SessionText } from '../text/verdicts/index.ts'
import { ask } from './bridge.ts'
import { usePage } from './context.ts'
import { HookOffers } from './hook-offer.tsx'

export function Name({ session }: { session: SessionView }) {
  return (
    <span class="name">
      <bdi class="project">{projectName(session)}</bdi>
      {nameDetails(session).map((part) => [' · ', <bdi key={part}>{part}</bdi>])}
    </span>
  )
}

/** A hidden label is still read out by a screen reader. */
export function Status({ text, isLabelHidden }: { text: SessionText; isLabelHidden?: boolean }) {
  return (
    <span class="status">
      <span class={isLabelHidden ? 'unseen' : undefined}>
        <span class="label">{text.standing}</span> ·{' '}
      </span>
      {text.duration}
    </span>
  )
}

export function Quoted({ quote }: { quote?: Quote }) {
  return quote ? (
    <p class={quote.code ? 'code' : 'prose'}>
      <span>{quote.text}</span>
    </p>
  ) : null
}

export function HiddenCommandOffer({ session }: { session: SessionView }) {
  const isCommandHidden = session.reason === 'approval' && !session.evidence.call
  return isCommandHidden && !session.host ? <HookOffers session={session} /> : null
}

/** Where there is no way to the session, its page opens and says so. */
export function useGoToSession(key: string): () => Promise<void> {
  const { go } = usePage()
  return async () => {
    if (!(await ask('goToSession', key))) go({ view: 'session', key, unreachable: true })
  }
}

export function Actions({ session, isCompact }: { session: SessionView; isCompact?: boolean }) {
  const { words } = usePage()
  const { key, episode } = session
  return (
    <div class="actions">
      <button type="button" class="button" aria-label={words.goToSession} onClick={useGoToSession(key)}>
        {isCompact ? words.go : words.goToSession}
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
