import { useState } from 'preact/hooks'
import { shownState } from '../../engine/notify/dot.ts'
import { captionOf } from '../../engine/view/names.ts'
import type { SessionView } from '../../engine/view/snapshot.ts'
import { projectName } from '../../text/session-name.ts'
import { describeSession } from '../../text/verdicts/index.ts'
import { visible } from '../../text/visible.ts'
import { BandPicker, middleOfBucket } from '../band.tsx'
import { ask } from '../bridge.ts'
import { usePage } from '../context.ts'
import { Switch } from '../controls.tsx'
import { BackButton, Frame, Section } from '../frame.tsx'
import { useSeenOnScreen } from '../hooks.ts'
import { Icon, StateMark } from '../icons.tsx'
import { NowLine } from '../notes/parts.tsx'
import { Actions, HiddenCommandOffer, Name, Quoted, Status } from '../verdict.tsx'
import { Details } from './details.tsx'
import { EventsAround } from './events.tsx'
import { WayBack } from './way-back.tsx'

interface SessionPageProps {
  session: SessionView
  unreachable?: boolean
  bucket?: number
}

export function SessionPage({ session, unreachable, bucket }: SessionPageProps) {
  const { language, now } = usePage()
  const text = describeSession(session, language, now)
  const status = useSeenOnScreen<HTMLParagraphElement>(session)
  const header = (
    <>
      <BackButton />
      <h1 title={text.name}>
        <Name session={session} />
      </h1>
    </>
  )
  return (
    <Frame header={header} footer={<MuteSwitch session={session} />}>
      <div class="section verdict" data-state={session.state}>
        <p class="heading">{visible(captionOf(session))}</p>
        <p class="line" ref={status}>
          <StateMark state={shownState(session)} />
          <Status text={text} />
          <span class="second">· {visible(session.agentName)}</span>
        </p>
        <div class="why">
          <p>{text.lead}</p>
          <Quoted quote={text.quote} />
          {text.next && <p class="secondary">{text.next}</p>}
          <HiddenCommandOffer session={session} />
        </div>
        <NowLine sessionKey={session.key} />
        <Actions session={session} />
        <div role="status">{unreachable && <WayBack session={session} />}</div>
      </div>
      <Details session={session}>{!session.host && <Activity session={session} first={bucket} />}</Details>
    </Frame>
  )
}

function MuteSwitch({ session }: { session: SessionView }) {
  const { words, mutedKeys } = usePage()
  const isMuted = mutedKeys.includes(session.key)
  return (
    <div class="mute secondary">
      <Switch on={isMuted} onChange={(on) => ask('setMuted', session.key, on)}>
        <Icon name={isMuted ? 'muted' : 'bell'} />
        {words.mute(projectName(session))}
      </Switch>
    </div>
  )
}

function Activity({ session, first }: { session: SessionView; first?: number }) {
  const { words } = usePage()
  const { band } = session
  // Buckets stretch as the session goes on, so the moment is fixed when it is picked.
  const momentOf = (bucket: number) => ({ bucket, at: middleOfBucket(band, bucket) })
  const [picked, setPicked] = useState(first === undefined ? undefined : momentOf(first))
  const pick = (bucket: number) => setPicked(bucket === picked?.bucket ? undefined : momentOf(bucket))
  return (
    <Section heading={words.session.activity} aside={words.session.activityHint}>
      <BandPicker band={band} picked={picked?.bucket} onPick={pick} />
      {picked && <EventsAround sessionKey={session.key} point={{ at: picked.at }} />}
    </Section>
  )
}
