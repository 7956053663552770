import { type AgentEvent, isActivity } from '../engine/events/events.ts'
import { asTitle } from '../engine/view/title.ts'
import { LogReader, nearEnd } from '../sessions/log-reader.ts'
import type { FoundSession } from '../sessions/session-finder.ts'

/** Agents name a session in its first turn, or repeat its name as they go. */
const END_BYTES = 512 * 1024

/** What a list shows of a session. */
export class Heading {
  /** Undefined for a session that was opened and never used. */
  startedAt: number | undefined
  #named: string | undefined
  #firstPrompt: string | undefined

  /** Masked. */
  get title(): string {
    return this.#named || this.#firstPrompt || ''
  }

  add(event: AgentEvent): void {
    if (event.subagentId !== undefined) return
    if (isActivity(event)) this.startedAt ??= event.at
    if (event.kind === 'prompt') this.#firstPrompt ||= asTitle(event.text)
    if (event.kind === 'facts' && event.facts.title) this.#named = asTitle(event.facts.title)
  }
}

export async function readHeading({ agent, file }: FoundSession): Promise<Heading> {
  const heading = new Heading()
  const onEvent = (event: AgentEvent) => heading.add(event)
  await new LogReader({ agent, file, shellTools: [], from: nearEnd(END_BYTES), onEvent }).readToEnd()
  return heading
}
