import type { Agent, DecoderOptions } from '../agents/agent.ts'
import type { AgentEvent, EventRef } from '../engine/events/events.ts'
import { eventLines, hasLine } from '../engine/findings/event-line.ts'
import type { EventLine } from '../engine/findings/types.ts'
import { SLICES_OF_START } from '../sessions/identify.ts'
import { LogReader } from '../sessions/log-reader.ts'
import { createPace } from '../util/pace.ts'

const LINES_EACH_SIDE = 8
const FIRST_LOOK_BACK = 256 * 1024
/** Past this, fewer lines are shown rather than more of the log read. */
const MAX_LOOK_BACK = 16 * 1024 * 1024

type Settings = Pick<DecoderOptions, 'shellTools'>

interface Log extends DecoderOptions {
  agent: Agent
  pace: ReturnType<typeof createPace>
}

/** The events that a person would be shown, from the first line or frame at or after `offset`. */
async function* eventsFrom(log: Log, offset: number): AsyncGenerator<AgentEvent> {
  const events: AgentEvent[] = []
  const onEvent = (event: AgentEvent) => {
    if (event.offset >= offset && hasLine(event)) events.push(event)
  }
  const reader = new LogReader({ ...log, from: { offset }, onEvent })
  for (let more = true; more; await log.pace()) {
    more = await reader.readSlice()
    yield* events.splice(0)
  }
}

/** The events on either side of the first that `isReached` accepts, which leads `after`. */
async function split(log: Log, offset: number, isReached: (event: AgentEvent) => boolean, eachSide: number) {
  const before: AgentEvent[] = []
  const after: AgentEvent[] = []
  for await (const event of eventsFrom(log, offset)) {
    if (after.length > 0 || isReached(event)) after.push(event)
    else if (before.push(event) > eachSide) before.shift()
    if (after.length > eachSide) break
  }
  return { before, after }
}

async function linesAround(log: Log, ref: EventRef): Promise<EventLine[]> {
  const isReached = ({ offset, index }: EventRef) =>
    offset > ref.offset || (offset === ref.offset && index >= ref.index)
  for (let back = FIRST_LOOK_BACK; ; back *= 4) {
    const { before, after } = await split(log, Math.max(0, ref.offset - back), isReached, LINES_EACH_SIDE)
    if (before.length < LINES_EACH_SIDE && back < Math.min(ref.offset, MAX_LOOK_BACK)) continue
    // The event may be one that is not shown, or have another index when reading starts midway. Another event of its row is then the focus.
    const last = before.at(-1)
    const focus = after[0]?.offset !== ref.offset && last?.offset === ref.offset ? last : (after[0] ?? last)
    return focus ? eventLines([...before, ...after], focus) : []
  }
}

/** Bisects by offset, since a log is in order of time but for small steps back. */
async function nearestTo(log: Log, at: number): Promise<AgentEvent[]> {
  const reader = new LogReader({ ...log, onEvent() {} })
  await reader.readSlice(SLICES_OF_START[0])
  let low = 0
  let high = reader.end
  while (high - low > FIRST_LOOK_BACK) {
    const middle = Math.floor((low + high) / 2)
    const { value: first } = await eventsFrom(log, middle).next()
    if (first && first.at < at) low = middle
    else high = middle
  }
  const { before, after } = await split(log, low, (event) => event.at >= at, 1)
  return [...after.slice(0, 1), ...before]
}

/** Read from the log now, at a cost that does not depend on its size. Empty where the log is gone. */
export const eventsAround = (agent: Agent, ref: EventRef, { shellTools }: Settings): Promise<EventLine[]> =>
  linesAround({ agent, file: ref.file, shellTools, pace: createPace() }, ref)

/** Around the event nearest to a time, in whichever of a session's logs has it. */
export async function eventsAroundTime(
  agent: Agent,
  files: readonly string[],
  at: number,
  settings: Settings,
): Promise<EventLine[]> {
  const pace = createPace()
  let nearest: AgentEvent | undefined
  for (const file of files) {
    for (const event of await nearestTo({ agent, file, shellTools: settings.shellTools, pace }, at)) {
      if (!nearest || Math.abs(event.at - at) < Math.abs(nearest.at - at)) nearest = event
    }
  }
  return nearest ? eventsAround(agent, nearest, settings) : []
}
