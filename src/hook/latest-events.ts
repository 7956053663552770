import { setFlagsFromString } from 'node:v8'
import type { Agent, DecoderOptions } from '../agents/agent.ts'
import type { AgentEvent, EventBody } from '../engine/events/events.ts'
import { LogReader } from '../sessions/log-reader.ts'

const HEADER_BYTES = 2 * 1024
/** These bound the hook's time. The larger is read only where the smaller holds too few results to judge by. */
const END_BYTES = [192 * 1024, 1024 * 1024]
const RESULTS_WANTED = 20

export interface LatestEvents {
  /** Of the log's own agent. Where the log's middle was left out, only facts come before the gap. */
  events: AgentEvent[]
  /** Adds what the log will have next. */
  append(body: EventBody): void
}

async function readEnd(agent: Agent, options: DecoderOptions, lastBytes: number) {
  let events: AgentEvent[] = []
  let isWhole = true
  function onEvent(event: AgentEvent): void {
    if (event.kind === 'gap') {
      isWhole = false
      events = events.filter(({ kind }) => kind === 'facts')
    }
    if (event.subagentId === undefined) events.push(event)
  }
  const reader = new LogReader({ ...options, agent, from: { lastBytes, minBytes: lastBytes }, onEvent })
  if (await reader.readSlice(HEADER_BYTES)) await reader.readToEnd()
  const isEnough = isWhole || events.filter(({ kind }) => kind === 'result').length >= RESULTS_WANTED
  return { events, reader, isEnough }
}

/** Rejects for a log that cannot be read, or is in an unknown format. */
export async function readLatestEvents(agent: Agent, options: DecoderOptions): Promise<LatestEvents> {
  // Optimising the zstd decoder takes far longer than a few frames do, and the process cannot exit meanwhile.
  if (/\.zstd?$/.test(options.file)) setFlagsFromString('--wasm-tiering-budget=2000000000')
  for (const lastBytes of END_BYTES) {
    const { events, reader, isEnough } = await readEnd(agent, options, lastBytes)
    if (reader.isIllegible) break
    if (!isEnough && lastBytes !== END_BYTES.at(-1)) continue
    const place = { file: options.file, at: events.at(-1)?.at ?? 0, offset: reader.offset }
    return { events, append: (body) => events.push({ ...body, ...place, index: events.length }) }
  }
  throw new Error('The log cannot be read')
}
