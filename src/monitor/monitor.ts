import { EventEmitter } from 'node:events'
import { existsSync } from 'node:fs'
import { isDeepStrictEqual } from 'node:util'
import { DestructiveCheck } from '../agents/shared/parsers.ts'
import { SECOND } from '../engine/time.ts'
import type { Change, Problem, Snapshot } from '../engine/view/snapshot.ts'
import { agentRoots, rootSettingProblems } from '../sessions/roots.ts'
import { type MarkKind, Marks } from '../store/marks.ts'
import type { Settings } from '../store/settings-schema.ts'
import { systemClock } from './clock.ts'
import { FileWatcher, type Watched } from './file-watcher.ts'
import type { LogContext } from './followed-log.ts'
import { sweepShare } from './log-finder.ts'
import type { RootState } from './root-state.ts'
import { RootWatch } from './root-watch.ts'
import { SessionTable } from './session-table.ts'
import { SleepDetector } from './sleep-detector.ts'
import type { Clock, Monitor, MonitorEvents, MonitorOptions } from './types.ts'
import { WorkQueue } from './work-queue.ts'

const POLL_INTERVAL = SECOND
/** Once no log has grown for a while. A resumed session must still be noticed within 2 s. */
const QUIET_POLL_INTERVAL = 1.8 * SECOND
const QUIET_AFTER = 10 * SECOND

type Surroundings = Pick<Snapshot, 'problems' | 'folders' | 'wokeAt'>

const monitorSettings = ({ roots, shellTools, codexSocket }: Settings) =>
  JSON.stringify([roots, shellTools, codexSocket])

class LiveMonitor implements Monitor {
  readonly ready: Promise<void>
  readonly #events = new EventEmitter()
  readonly #check = new DestructiveCheck()
  readonly #clock: Clock
  readonly #time: SleepDetector
  readonly #marks: Marks
  readonly #sessionTable: SessionTable
  readonly #queue = new WorkQueue((error) => this.#fail(error))
  readonly #fileWatcher = new FileWatcher((path) => this.#wake(path))
  #settings: Settings
  #roots: RootWatch[] = []
  #failure?: Problem
  /** What the last snapshot said besides its sessions. Undefined before the first. */
  #published?: Surroundings
  /** Sessions have changed in ways that can wait for the next poll, such as their bands. */
  #isStale = false
  #cancelPoll?: () => void

  constructor(private readonly options: MonitorOptions) {
    this.#settings = options.settings
    this.#clock = options.clock ?? systemClock
    this.#time = new SleepDetector(() => this.#clock.now())
    this.#marks = new Marks(options.dataFolder)
    this.#sessionTable = new SessionTable({
      sleeps: this.#time.sleeps,
      check: this.#check,
      marks: this.#marks,
      knowsOwners: true,
      watchedSince: ({ state }) =>
        (this.#roots.find((watch) => watch.state === state)?.watchedSince ?? Infinity) - this.#time.setBackBy,
    })
    this.#openRoots()
    this.ready = this.refresh()
  }

  on<Name extends keyof MonitorEvents>(name: Name, listener: (...args: MonitorEvents[Name]) => void) {
    const untyped = listener as (...args: unknown[]) => void
    this.#events.on(name, untyped)
    return () => void this.#events.off(name, untyped)
  }

  snapshot(): Snapshot {
    return { ...this.#sessionTable.summary(this.#time.now()), ...this.#surroundings() }
  }

  refresh(): Promise<void> {
    return this.#queue.add('refresh', () => this.#poll(false))
  }

  markSeen(episodes: readonly string[]): void {
    this.#mark('seen', episodes)
  }

  dismiss(episode: string): void {
    this.#mark('dismissed', [episode])
  }

  applySettings(settings: Settings): Promise<void> {
    const isSame = monitorSettings(settings) === monitorSettings(this.#settings)
    this.#settings = settings
    if (isSame) return Promise.resolve()
    return this.#queue.add('settings', () => {
      this.#openRoots()
      return this.#poll(false)
    })
  }

  async close(): Promise<void> {
    await this.#queue.close()
    this.#cancelPoll?.()
    for (const { state } of this.#roots) state.presence.close?.()
    await this.#fileWatcher.watchOnly([])
  }

  #openRoots(): void {
    const settings = this.#settings
    const context: LogContext = {
      shellTools: settings.shellTools,
      sleeps: this.#time.sleeps,
      onRegroup: () => {
        this.#sessionTable.needsRegrouping = this.#isStale = true
      },
      onLiveEvent: (log, event) => {
        const family = this.#sessionTable.familyOf(log)
        const isOwn = family?.session.main === log.threads.own && event.subagentId === undefined
        if (isOwn) this.#events.emit('event', family.key, event)
      },
    }
    const wake = () => void this.#queue.add('read', () => this.#read())
    const previous = this.#roots
    for (const { state } of previous) state.presence.close?.()
    this.#roots = (this.options.roots ?? agentRoots(settings)).map((root) => {
      const same = previous.find(
        ({ state }) => state.root.agent === root.agent && state.root.path === root.path,
      )
      const since = same?.watchedSince ?? this.#time.now() + this.#time.setBackBy
      return new RootWatch(root, since, context, { settings, sources: 'all', wake })
    })
    context.onRegroup()
  }

  async #poll(isRoutine: boolean): Promise<void> {
    const now = this.#time.now()
    // In case this poll fails before it can set the next.
    this.#pollIn(QUIET_POLL_INTERVAL)
    const share = sweepShare(this.#roots.map((root) => root.describe().logs))
    for (const root of this.#roots) await root.search(share, now)
    await this.#read(isRoutine)
    this.#failure = undefined
    for (const root of this.#roots) root.tidy(this.#sessionTable, now)
    await this.#fileWatcher.watchOnly(this.#toWatch(now))
    if (this.#isStale || !isDeepStrictEqual(this.#surroundings(), this.#published)) this.#publish([])
    const isQuiet = this.#roots.every(({ grewAt }) => now - grewAt >= QUIET_AFTER)
    const interval = isQuiet ? QUIET_POLL_INTERVAL : POLL_INTERVAL
    const untilDue = this.#sessionTable.dueAt - this.#time.now()
    this.#pollIn(untilDue > 0 ? Math.min(untilDue, interval) : interval)
  }

  #toWatch(now: number): Watched[] {
    const folders = (this.options.alsoWatch ?? []).filter(existsSync)
    return [
      ...this.#roots.flatMap((root) => root.toWatch(now)),
      ...folders.map((path): Watched => ({ path, kind: 'folder' })),
    ]
  }

  #pollIn(ms: number): void {
    this.#cancelPoll?.()
    this.#cancelPoll = this.#clock.after(ms, () => void this.#queue.add('poll', () => this.#poll(true)))
  }

  /** The clock is read first, so that whatever it finds overdue has had its log read since. */
  async #read(isRoutine = false): Promise<void> {
    const now = this.#time.now()
    this.#events.emit('look')
    if (this.#marks.reload(now)) this.#isStale = true
    const refreshed = new Set<RootState>()
    for (const root of this.#roots) {
      const found = await root.read(now, isRoutine && !this.#fileWatcher.problem)
      if (found === 'logs') this.#isStale = true
      if (found !== 'nothing') refreshed.add(root.state)
    }
    const states = this.#roots.map(({ state }) => state)
    const changes = await this.#sessionTable.judgeAll(states, refreshed, now)
    if (changes.length > 0) this.#publish(changes)
  }

  #wake(path: string): void {
    void this.#queue.add(path, async () => {
      const root = this.#roots.find(({ state }) => state.logs.has(path))
      const log = root?.state.logs.get(path)
      if (!root || !log) return this.#read()
      const now = this.#time.now()
      await root.readLog(log, now)
      this.#isStale = true
      const family = this.#sessionTable.familyOf(log)
      const session = this.#sessionTable.sessionOf(family)
      // A log that grows after its owner has gone has another owner.
      if (!family || !session || session.owner === 'gone' || this.#sessionTable.needsRegrouping)
        return this.#read()
      const change = await this.#sessionTable.judge(family, session, now)
      if (change) this.#publish([change])
    })
  }

  #mark(kind: MarkKind, episodes: readonly string[]): void {
    if (this.#marks.add(kind, episodes, this.#time.now())) this.#publish([])
  }

  #surroundings(): Surroundings {
    const problems = [
      ...rootSettingProblems(this.#settings),
      ...this.#roots.flatMap((root) => root.problems()),
      ...this.#check.problems,
      ...[this.#fileWatcher.problem ?? [], this.#marks.problem ?? [], this.#failure ?? []].flat(),
    ]
    return { problems, folders: this.#roots.map((root) => root.describe()), wokeAt: this.#time.wokeAt }
  }

  /** What the first read finds is in the first snapshot, and is no change. */
  #publish(changes: readonly Change[]): void {
    const isFirst = this.#published === undefined
    const surroundings = this.#surroundings()
    this.#published = surroundings
    this.#isStale = false
    this.#events.emit('snapshot', { ...this.#sessionTable.summary(this.#time.now()), ...surroundings })
    for (const change of changes) if (!isFirst || change.notify) this.#events.emit('change', change)
  }

  #fail(error: unknown): void {
    this.#failure = { code: 'internal', detail: String(error) }
    if (!isDeepStrictEqual(this.#surroundings(), this.#published)) this.#publish([])
  }
}

export const startMonitor = (options: MonitorOptions): Monitor => new LiveMonitor(options)
