import type { EventBody } from '../../engine/events/events.ts'
import { SECOND } from '../../engine/time.ts'
import { RecentMap } from '../../util/recent-map.ts'
import type { Row } from '../agent.ts'
import { asNumber, asRow, asText } from '../shared/fields.ts'

/** The reminders of the schedule plug-in, from its `schedule/change` rows. */
export class Schedules {
  readonly #repeating = new RecentMap<string, { firstAt: number; everyMs: number }>(64)

  read(data: Row, at: number): EventBody[] {
    const schedule = asRow(data.schedule)
    const id = asText(data.id ?? schedule.id) ?? ''
    if (data.operation === 'create') return this.#create(id, schedule)
    if (data.operation === 'delete') return [{ kind: 'timer-end', id }]
    // The turn that a `dispatch` starts uses the timer up, so only a next time is news.
    const repeat = data.operation === 'dispatch' && this.#repeating.get(id)
    if (!repeat) return []
    const { firstAt, everyMs } = repeat
    return [{ kind: 'timer-set', id, dueAt: firstAt + (Math.floor((at - firstAt) / everyMs) + 1) * everyMs }]
  }

  #create(id: string, { scheduledAt, everySeconds }: Row): EventBody[] {
    const dueAt = Date.parse(asText(scheduledAt) ?? '')
    if (!dueAt) return []
    const everyMs = (asNumber(everySeconds) ?? 0) * SECOND
    if (everyMs > 0) this.#repeating.set(id, { firstAt: dueAt, everyMs })
    return [{ kind: 'timer-set', id, dueAt }]
  }
}
