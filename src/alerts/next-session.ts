import { needsUser } from '../engine/notify/dot.ts'
import { MINUTE } from '../engine/time.ts'
import type { SessionView, Snapshot } from '../engine/view/snapshot.ts'
import { readVisitedAlarms, writeVisitedAlarms } from '../store/visited-alarms.ts'

/** After a pause this long, the user wants the most pressing session again, and not the next. */
const START_OVER_AFTER = 2 * MINUTE

/** The most pressing session that the user was not just taken to. After the last one it starts over. */
export function takeNextSession(
  { sessions }: Snapshot,
  dataFolder: string,
  now: number,
): SessionView | undefined {
  const last = readVisitedAlarms(dataFolder)
  const visited = last && Math.abs(now - last.at) < START_OVER_AFTER ? last.episodes : []
  const waiting = sessions.filter(needsUser)
  const unvisited = waiting.find(({ episode = '' }) => !visited.includes(episode))
  const next = unvisited ?? waiting[0]
  if (!next?.episode) return next
  const stillOpen = visited.filter((episode) => waiting.some((session) => session.episode === episode))
  writeVisitedAlarms(dataFolder, { at: now, episodes: [...(unvisited ? stillOpen : []), next.episode] })
  return next
}
