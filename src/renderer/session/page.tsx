import { useState } from 'preact/hooks'
import type { SessionView } from '../../engine/view/snapshot.ts'
import { describeSession } from '../../text/verdicts/index.ts'
import { visible } from '../../text/visible.ts'
import { BandPicker, middleOfBucket } from '../band.tsx'
import { ask } from '../bridge.ts'
import { usePage } from '../context.ts'
import { CommandToCopy } from '../controls.tsx'
import { BackButton, Frame } from '../frame.tsx'
import { useLoaded } from '../hooks.ts'
import { Icon, StateMark } from '../icons.tsx'
import { NowLine } from '../notes/parts.tsx'
import { Actions, Status, Why } from '../verdict.tsx'
import { Details } from './details.tsx'
import { EventsAround } from './events.tsx'

interface SessionPageProps {
  session: SessionView
  unreachable?: boolean
  bucket?: number
}

export function SessionPage({ session, unreachable, bucket }: SessionPageProps) {
  const { language, now } = usePage()
  const text = describeSession(session, language, now)
  const header = (
    <>
      <BackButton />
      <h1>
        <bdi>{text.name}</bdi> <span class="second">{visible(session.agentName)}</span>
      </h1>
      <MuteButton session={session} />
    </>
  )
  return (
    <Frame header={header}>
      <div class="section verdict" data-state={session.state}>
        <p class="heading">{visible(session.title)}</p>
        <p class="line">
          <StateMark state={session.state} />
          <Status text={text} />
        </p>
        <Why session={session} text={text} />
        <NowLine sessionKey={session.key} />
        <Actions session={session} />
        <div role="status">{unreachable && <Resume session={session} />}</div>
        {!session.host && <Activity session={session} first={bucket} />}
      </div>
      <Details session={session} />
    </Frame>
  )
}

function MuteButton({ session: { key } }: { session: SessionView }) {
  const { words, mutedKeys } = usePage()
  const muted = mutedKeys.includes(key)
  return (
    <button
      type="button"
      class="icon-button end"
      title={words.mute}
      aria-label={words.mute}
      aria-pressed={muted}
      onClick={() => ask('setMuted', key, !muted)}
    >
      <Icon name={muted ? 'muted' : 'bell'} />
    </button>
  )
}

function Resume({ session: { key, host } }: { session: SessionView }) {
  const { words } = usePage()
  const command = useLoaded(() => ask('resumeCommand', key)).value
  return (
    <div class="why resume">
      <p class="secondary">
        {host ? words.session.runsOn(visible(host)) : words.session.unreachable}{' '}
        {command && words.session.resume}
      </p>
      {command && <CommandToCopy command={command} copy={() => ask('copyResumeCommand', key)} />}
    </div>
  )
}

function Activity({ session, first }: { session: SessionView; first?: number }) {
  const { band } = session
  // Buckets stretch as the session goes on, so the moment is fixed when it is picked.
  const momentOf = (bucket: number) => ({ bucket, at: middleOfBucket(band, bucket) })
  const [picked, setPicked] = useState(first === undefined ? undefined : momentOf(first))
  const pick = (bucket: number) => setPicked(bucket === picked?.bucket ? undefined : momentOf(bucket))
  return (
    <>
      <BandPicker band={band} picked={picked?.bucket} onPick={pick} />
      {picked && <EventsAround sessionKey={session.key} point={{ at: picked.at }} />}
    </>
  )
}
