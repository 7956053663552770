import type { Problem, SessionView, Snapshot, WatchedFolder } from '../engine/view/snapshot.ts'
import type { Clock } from '../monitor/types.ts'
import { FirstWatched, placeOfFolder } from '../store/first-watched.ts'
import type { Marks } from '../store/marks.ts'
import { Receipts } from '../store/receipts.ts'

const SAVE_RETRY_MS = 10_000

export interface DeliveryRecordsOptions {
  dataFolder: string
  marks: Marks
  clock: Clock
  report(problem: Problem | undefined): void
}

const placeOfHost = (host: string) => `ssh ${host}`

function placeOf({ agent, host, files: [file] }: SessionView, folders: readonly WatchedFolder[]): string {
  if (host) return placeOfHost(host)
  const candidates = folders.filter((folder) => folder.agent === agent)
  const folder = candidates.findLast(({ path }) => file?.startsWith(path)) ?? candidates[0]
  return folder ? placeOfFolder(folder) : ''
}

/** What outlives a restart: which alarms were sent, and which the user has read. A failed save is tried again. */
export class DeliveryRecords {
  readonly #receipts: Receipts
  readonly #firstWatched: FirstWatched
  #cancelRetry?: () => void

  constructor(private readonly options: DeliveryRecordsOptions) {
    this.#receipts = new Receipts(options.dataFolder)
    this.#firstWatched = new FirstWatched(options.dataFolder)
  }

  receipts(): Set<string> {
    return new Set(this.#receipts.all())
  }

  addReceipts(receipts: readonly string[]): void {
    this.#receipts.add(receipts)
    this.#save()
  }

  noteWatching({ folders }: Snapshot, hosts: readonly string[]): void {
    const { clock, marks } = this.options
    const places = [...folders.map(placeOfFolder), ...hosts.map(placeOfHost)]
    if (this.#firstWatched.add(places, clock.now()) || (marks.problem && !this.#cancelRetry)) this.#save()
  }

  /** A result that came while Beckon was down is unread. One from before it ever watched there is not. */
  withMarks(session: SessionView, folders: readonly WatchedFolder[]): SessionView {
    const { episode, fresh, since } = session
    if (episode === undefined) return session
    const { marks } = this.options
    const isHistory = !fresh && since < (this.#firstWatched.timeOf(placeOf(session, folders)) ?? Infinity)
    return {
      ...session,
      seen: isHistory || marks.timeOf('seen', episode) !== undefined,
      dismissed: marks.timeOf('dismissed', episode) !== undefined,
    }
  }

  close(): void {
    this.#save()
    this.#cancelRetry?.()
  }

  #save(): void {
    const { clock, marks, report } = this.options
    marks.saveAgain(clock.now())
    const problem = this.#receipts.save() ?? this.#firstWatched.save()
    report(problem)
    this.#cancelRetry?.()
    this.#cancelRetry = problem || marks.problem ? clock.after(SAVE_RETRY_MS, () => this.#save()) : undefined
  }
}
