import { lstatSync, readdirSync, readFileSync, type Stats } from 'node:fs'
import { join } from 'node:path'
import type { Activity } from '../../../engine/events/presence.ts'
import type { ProcessId } from '../../../os/processes.ts'
import { isAbsence } from '../../../util/errors.ts'
import type { Row } from '../../agent.ts'
import { asNumber, asRow, asText, parseJson } from '../../shared/fields.ts'

/** What one Claude Code process says about itself. */
export interface Status {
  sessionId: string
  process: ProcessId
  /** The machine and pid namespace in which that pid has a meaning. */
  pidDomain?: string
  startedAt: number
  activity?: Activity
  /** It waits on the kind of prompt that the PermissionRequest hook reports. */
  asksPermission: boolean
  /** For `claude --bg`: the name of its folder under `jobs`. */
  jobId?: string
}

/** The `.key` files in the same folder are secrets. */
const STATUS_FILE = /^(\d+)\.json$/
const MAX_BYTES = 1 << 20
const PERMISSION = /^(?:permission prompt|approve )/
const OTHER_APPROVALS: ReadonlySet<string> = new Set(['sandbox request', 'worker request', 'goal proposal'])

function kindOf(status: unknown, waitingFor: string): Activity['kind'] | undefined {
  if (status === 'busy') return 'busy'
  if (status === 'idle' || status === 'shell') return 'idle'
  // Sessions driven through the SDK have no status, which is not the same as idle.
  if (status !== 'waiting') return undefined
  if (waitingFor === 'dialog open') return 'idle'
  return PERMISSION.test(waitingFor) || OTHER_APPROVALS.has(waitingFor) ? 'approval' : 'question'
}

function toStatus(file: Row, pid: number, modifiedAt: number): Status | undefined {
  const sessionId = asText(file.sessionId)
  if (!sessionId) return undefined
  const waitingFor = asText(file.waitingFor) ?? 'permission prompt'
  const kind = kindOf(file.status, waitingFor)
  const since = asNumber(file.statusUpdatedAt) ?? asNumber(file.updatedAt) ?? Math.round(modifiedAt)
  return {
    sessionId,
    process: { pid, start: asText(file.procStartFt ?? file.procStart) },
    pidDomain: asText(file.pidDomain),
    startedAt: asNumber(file.startedAt) ?? 0,
    activity: kind && { kind, since, coversSubagents: true },
    jobId: asText(file.jobId)?.match(/^[\w-]+$/)?.[0],
    asksPermission: kind === 'approval' && PERMISSION.test(waitingFor),
  }
}

const stampOf = ({ ino, size, mtimeMs, ctimeMs }: Stats) => `${ino} ${size} ${mtimeMs} ${ctimeMs}`

/** The `sessions` folder, which holds one status file for each process. */
export class StatusFiles {
  #files = new Map<string, { stamp?: string; status?: Status }>()

  constructor(readonly folder: string) {}

  /** What could not be read keeps its last known content, and is reported to `onError`. */
  read(onError: (path: string, error: unknown) => void): Status[] {
    const before = this.#files
    try {
      const names = readdirSync(this.folder).filter((name) => STATUS_FILE.test(name))
      this.#files = new Map(names.map((name) => [name, before.get(name) ?? {}]))
    } catch (error) {
      if (isAbsence(error)) this.#files = new Map()
      else onError(this.folder, error)
    }
    for (const [name, known] of this.#files) {
      const path = join(this.folder, name)
      try {
        const stats = lstatSync(path)
        const stamp = stampOf(stats)
        if (stamp === known.stamp || !stats.isFile() || stats.size > MAX_BYTES) continue
        const file = parseJson(readFileSync(path, 'utf8').trim())
        // Otherwise it is half written.
        if (file !== undefined) known.status = toStatus(asRow(file), Number.parseInt(name, 10), stats.mtimeMs)
        known.stamp = stamp
      } catch (error) {
        if (!isAbsence(error)) onError(path, error)
      }
    }
    return [...this.#files.values()].flatMap(({ status }) => status ?? [])
  }
}
