import { needsUser, shownState } from '../../engine/notify/dot.ts'
import { quotedCaption } from '../../engine/view/names.ts'
import { groupOf, isUnread } from '../../engine/view/session-list.ts'
import type { SessionView } from '../../engine/view/snapshot.ts'
import { describeSession, type SessionText } from '../../text/verdicts/index.ts'
import { visible } from '../../text/visible.ts'
import { BandGlance } from '../band.tsx'
import { usePage } from '../context.ts'
import { useSeenOnScreen } from '../hooks.ts'
import { Icon, StateMark } from '../icons.tsx'
import { NowLine } from '../notes/parts.tsx'
import { Actions, HiddenCommandOffer, Name, Quoted, Status, useGoToSession } from '../verdict.tsx'

interface PartProps {
  session: SessionView
  text: SessionText
}

export function SessionRow({ session, focusFirst }: { session: SessionView; focusFirst: boolean }) {
  const { language, now, words, mutedKeys, go } = usePage()
  const { key, state, qualifier } = session
  const text = describeSession(session, language, now)
  const group = groupOf(session)
  const isAlarm = needsUser(session)
  const row = useSeenOnScreen<HTMLLIElement>(session)
  const goToSession = useGoToSession(key)
  const openPage = () => go({ view: 'session', key })
  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== 'Enter' && event.key !== 'ArrowRight') return
    event.preventDefault()
    if (event.key === 'Enter') goToSession()
    else openPage()
  }
  const agent = qualifier !== session.agentName && visible(session.agentName)
  const second = isAlarm || (qualifier && qualifier === quotedCaption(session)) ? agent : text.caption
  return (
    <li class="session" ref={row} data-state={state} data-group={group} data-alarm={isAlarm}>
      <button
        type="button"
        class="line"
        title={`${text.name}\n${text.source}`}
        data-row
        data-first-focus={focusFirst || undefined}
        onClick={openPage}
        onKeyDown={onKeyDown}
      >
        <StateMark state={shownState(session)} />
        <Name session={session} /> <bdi class="second">{second}</bdi>{' '}
        {mutedKeys.includes(key) && (
          <span class="muted" role="img" aria-label={words.muted}>
            <Icon name="muted" />
          </span>
        )}
        <Status text={text} isLabelHidden={group === 'running'} />
        {isUnread(session) && <span class="unread" role="img" aria-label={words.unread} />}
      </button>
      {isAlarm && <AlarmEvidence session={session} text={text} />}
      {group === 'running' && <CurrentWork session={session} text={text} />}
      {group === 'stopped' && <p class="below doing">{text.lead}</p>}
    </li>
  )
}

/** The last line holds the next step beside the buttons, or the verdict where there is no step to advise. */
function AlarmEvidence({ session, text: { lead, quote, next } }: PartProps) {
  return (
    <div class="below why">
      {next && <p>{lead}</p>}
      <Quoted quote={quote} />
      <div class="last-line">
        <p class="secondary">{next ?? lead}</p>
        <Actions session={session} isCompact />
      </div>
      <HiddenCommandOffer session={session} />
    </div>
  )
}

function CurrentWork({ session: { key, band, evidence }, text: { lead, quote } }: PartProps) {
  const { go } = usePage()
  const command = evidence.goesOnAt === undefined && quote?.text
  return (
    <div class="below">
      <div class="last-line">
        <p class="doing">{command ? <code>{command}</code> : lead}</p>
        {band.buckets.length > 0 && (
          <BandGlance band={band} onPick={(bucket) => go({ view: 'session', key, bucket })} />
        )}
      </div>
      <NowLine sessionKey={key} />
    </div>
  )
}
