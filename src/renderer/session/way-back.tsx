import type { SessionView } from '../../engine/view/snapshot.ts'
import { describeWayBack } from '../../text/way-back.ts'
import { ask } from '../bridge.ts'
import { usePage } from '../context.ts'
import { CommandToCopy } from '../controls.tsx'
import { useLoaded } from '../hooks.ts'

/** Where a session is that could not be reached, or how to resume one that has ended. */
export function WayBack({ session: { key, owner } }: { session: SessionView }) {
  const { language } = usePage()
  const way = useLoaded(() => ask('wayBack', key), owner).value
  if (!way) return null
  return (
    <div class="why resume">
      <p class="secondary">{describeWayBack(way, language)}</p>
      {way.resumeLine && (
        <CommandToCopy command={way.resumeLine} copy={() => ask('copyResumeCommand', key)} />
      )}
    </div>
  )
}
