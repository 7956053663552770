import { needsUser } from '../../engine/notify/dot.ts'
import type { SessionView } from '../../engine/view/snapshot.ts'
import { describeSession } from '../../text/verdicts/index.ts'
import { visible } from '../../text/visible.ts'
import { BandGlance } from '../band.tsx'
import { usePage } from '../context.ts'
import { Icon, StateMark } from '../icons.tsx'
import { NowLine } from '../notes/parts.tsx'
import { Actions, Status, Why } from '../verdict.tsx'

interface RowProps {
  session: SessionView
  over: boolean
  focusFirst: boolean
}

export function SessionRow({ session, over, focusFirst }: RowProps) {
  const { language, now, words, mutedKeys, go } = usePage()
  const { key, state } = session
  const text = describeSession(session, language, now)
  const alarm = needsUser(session)
  // A short row has room for one more name: whichever tells it from the others.
  const second = (!alarm && over && text.caption) || visible(session.agentName)
  return (
    <li class="session" data-state={state} data-reason={session.reason} data-alarm={alarm}>
      <button
        type="button"
        class="line"
        title={text.source}
        data-row
        data-first-focus={focusFirst || undefined}
        onClick={() => go({ view: 'session', key })}
      >
        <StateMark state={state} />
        <bdi class="project">{text.name}</bdi> <bdi class="second">{second}</bdi>{' '}
        {mutedKeys.includes(key) && (
          <span class="muted" role="img" aria-label={words.muted}>
            <Icon name="muted" />
          </span>
        )}
        <Status text={text} />
      </button>
      {!over && (
        <div class="below">
          {alarm && (
            <>
              <p class="title">{text.caption}</p>
              <Why session={session} text={text} />
              <Actions session={session} />
            </>
          )}
          {state === 'running' && session.evidence.goesOnAt !== undefined && <p class="title">{text.lead}</p>}
          <NowLine sessionKey={key} />
          {session.band.buckets.length > 0 && (
            <BandGlance band={session.band} onPick={(bucket) => go({ view: 'session', key, bucket })} />
          )}
        </div>
      )}
    </li>
  )
}
