import { join } from 'node:path'
import * as z from 'zod'
import type { RaisedAlarm } from '../../engine/findings/types.ts'
import type { Change } from '../../engine/view/snapshot.ts'
import { readJsonFile, writeJsonFile } from '../../store/json-file.ts'

const MAX_ALARMS = 2000
const MAX_SESSIONS = 500

const looksSchema = z.object({ looks: z.array(z.tuple([z.string(), z.number()])) })

/**
 * What "while you were away" needs besides the log. A look is per session: a glance at the list, or at
 * another session, tells nothing of what this one did.
 */
export class LastViewed {
  readonly #file: string
  readonly #alarms: (RaisedAlarm & { key: string })[] = []

  constructor(dataFolder: string) {
    this.#file = join(dataFolder, 'looked.json')
  }

  record({ at, notify, session: { key, reason } }: Change): void {
    if (!notify) return
    this.#alarms.push({ key, at, reason })
    if (this.#alarms.length > MAX_ALARMS) this.#alarms.shift()
  }

  alarmsOf(key: string): RaisedAlarm[] {
    return this.#alarms.filter((alarm) => alarm.key === key)
  }

  lastLooked(key: string): number | undefined {
    return this.#read().get(key)
  }

  /** If this cannot be saved, the next summary only reaches further back, and says from when. */
  looked(times: ReadonlyMap<string, number>): void {
    if (times.size === 0) return
    const looks = [...new Map([...this.#read(), ...times])].sort(([, a], [, b]) => b - a)
    writeJsonFile(this.#file, { looks: looks.slice(0, MAX_SESSIONS) })
  }

  #read(): Map<string, number> {
    return new Map(readJsonFile(this.#file, looksSchema)?.looks)
  }
}
