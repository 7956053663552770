import type { AgentEvent } from '../engine/events/events.ts'
import { fold } from '../engine/state/fold.ts'
import { createThread, type Thread } from '../engine/state/thread.ts'
import type { Sleep } from '../engine/time.ts'
import { RecentMap } from '../util/recent-map.ts'

const INLINE_SUBAGENTS_KEPT = 100

/** The threads in one log: its own, and those of sub-agents that write into it. */
export class LogThreads {
  readonly own = createThread()
  readonly #inline = new RecentMap<string, Thread>(INLINE_SUBAGENTS_KEPT)

  get all(): Thread[] {
    return [this.own, ...this.#inline.values()]
  }

  /** Tells whether the event brought a new thread, or may have changed whose thread this is. */
  apply(event: AgentEvent, sleeps: readonly Sleep[]): boolean {
    const id = event.subagentId
    const known = id === undefined ? this.own : this.#inline.get(id)
    const thread = known ?? createThread({ id, parentId: this.own.facts.id })
    if (id !== undefined && !known) this.#inline.set(id, thread)
    const { id: idBefore, parentId: parentBefore } = thread.facts
    fold(thread, event, sleeps)
    return !known || thread.facts.id !== idBefore || thread.facts.parentId !== parentBefore
  }
}
