import { EventEmitter } from 'node:events'
import { existsSync } from 'node:fs'
import { isDeepStrictEqual } from 'node:util'
import { dotState, mostPressingFirst } from '../engine/notify/dot.ts'
import { SECOND } from '../engine/time.ts'
import { tellApart } from '../engine/view/names.ts'
import type { Change, Problem, SessionView, Snapshot } from '../engine/view/snapshot.ts'
import type { Polled } from '../os/polling-thread.ts'
import { sweepShare } from '../sessions/stores/files/old-logs.ts'
import { type MarkKind, Marks } from '../store/marks.ts'
import { SessionMemory } from '../store/session-memory.ts'
import type { Settings } from '../store/settings-schema.ts'
import { messageOf } from '../util/errors.ts'
import { within } from '../util/within.ts'
import { systemClock } from './clock.ts'
import { Compartments } from './compartments.ts'
import { FileWatcher, type Watched } from './file-watcher.ts'
import { PollTimer, QUIET_POLL_INTERVAL } from './poll-timer.ts'
import { RestPoller } from './rest-poller.ts'
import { QUIET_AFTER } from './root-monitor.ts'
import { SleepDetector } from './sleep-detector.ts'
import type { Compartment, CompartmentContext, Monitor, MonitorEvents, MonitorOptions } from './types.ts'
import { UnseenAlarms } from './unseen-alarms.ts'

/** After the first poll, a root that takes longer than this is left to finish by itself. */
const POLL_PATIENCE = SECOND

type Surroundings = Pick<Snapshot, 'problems' | 'folders' | 'wokeAt'>

/** Polls every root on one timer, and joins what they know into one snapshot. */
class LiveMonitor implements Monitor {
  readonly ready: Promise<void>
  readonly marks: Marks
  readonly #events = new EventEmitter()
  readonly #context: CompartmentContext
  readonly #fileWatcher = new FileWatcher((path) => this.#wake(path))
  readonly #restPoller = new RestPoller(QUIET_POLL_INTERVAL, (path) => this.#wakePolled(path))
  readonly #timer: PollTimer
  readonly #compartments: Compartments
  readonly #options: MonitorOptions
  #failure?: Problem
  #watcherOf = new Map<string, Compartment>()
  /** What the last snapshot said besides its sessions. Undefined before the first. */
  #published?: Surroundings
  #isStale = false
  #isClosed = false

  constructor(options: MonitorOptions) {
    const { pass, clock = systemClock } = options
    // Against another clock, nothing that Beckon has stored counts.
    const dataFolder = pass?.at === undefined ? options.dataFolder : undefined
    this.#options = options
    this.#timer = new PollTimer(clock, () => void this.#pollSafely(true))
    if (pass) this.#timer.stop()
    this.marks = new Marks(dataFolder)
    this.#context = {
      pass,
      dataFolder,
      time: new SleepDetector(() => pass?.at ?? clock.now()),
      marks: this.marks,
      memory: new SessionMemory(dataFolder),
      unseenAlarms: new UnseenAlarms(),
      onChanges: (from, changes) => {
        this.#timer.endRest()
        this.#announce(from, changes)
      },
      onStale: () => {
        this.#isStale = true
      },
      onEvent: (key, event) => this.#events.emit('event', key, event),
    }
    this.#compartments = new Compartments(options, this.#context)
    // A moment later, so that the caller can listen first.
    this.ready = Promise.resolve().then(() => this.refresh())
  }

  on<Name extends keyof MonitorEvents>(name: Name, listener: (...args: MonitorEvents[Name]) => void) {
    const untyped = listener as (...args: unknown[]) => void
    this.#events.on(name, untyped)
    return () => void this.#events.off(name, untyped)
  }

  snapshot(): Snapshot {
    const at = this.#context.time.now()
    return this.#snapshotOf(this.#compartments.sessions(at), at)
  }

  refresh(): Promise<void> {
    return this.#pollSafely(false)
  }

  markSeen(episodes: readonly string[]): void {
    this.#mark('seen', episodes)
  }

  dismiss(episode: string): void {
    this.#mark('dismissed', [episode])
  }

  async applySettings(settings: Settings): Promise<void> {
    if (this.#compartments.applySettings(settings)) await this.refresh()
  }

  async close(): Promise<void> {
    this.#isClosed = true
    this.#timer.stop()
    await Promise.all([
      ...this.#compartments.all.map((each) => each.close()),
      this.#fileWatcher.watchOnly([]),
      this.#restPoller.close(),
    ])
  }

  /** Compartments keep their errors to themselves, so one that gets here is the monitor's own or a listener's. */
  async #pollSafely(isRoutine: boolean): Promise<void> {
    try {
      if (
        isRoutine &&
        !this.#isStale &&
        this.#timer.goOnResting(this.#compartments.all, this.#context.time.now())
      )
        return
      await this.#poll(isRoutine)
      this.#failure = undefined
    } catch (error) {
      this.#timer.endRest()
      this.#failure = { code: 'internal', detail: messageOf(error) }
    }
  }

  async #poll(isRoutine: boolean): Promise<void> {
    if (this.#isClosed) return
    const startedAt = this.#context.time.now()
    const trustsWatches = isRoutine && this.#watchesWork
    const isFull = this.#timer.beginPoll(startedAt, trustsWatches)
    this.#compartments.updateIfDue()
    this.#look()
    const { all } = this.#compartments
    const awake = isFull ? all : all.filter((each) => !each.rest(startedAt))
    if (awake.length > 0) {
      const historyShare = sweepShare(all.map((each) => each.folder().logs))
      const polled = Promise.all(awake.map((each) => each.poll({ isRoutine: trustsWatches, historyShare })))
      await (isRoutine ? within(POLL_PATIENCE, polled) : polled)
    }
    if (this.#isClosed) return
    const now = this.#context.time.now()
    const isQuiet = all.every(({ grewAt }) => now - grewAt >= QUIET_AFTER)
    if (isFull || !isQuiet || this.#isStale) await this.#review(isRoutine, now)
    if (isRoutine && !this.#isClosed) this.#restPoller.pollOnly(this.#toPoll())
    this.#timer.planNext(this.#compartments.all, now, {
      isQuiet,
      mayRest: this.#restPoller.isRunning && this.#watchesWork,
    })
  }

  get #watchesWork(): boolean {
    return !this.#fileWatcher.problem && !this.#restPoller.problem
  }

  async #review(isRoutine: boolean, now: number): Promise<void> {
    if (!this.#context.pass) await this.#watch(now)
    const isNews = this.#isStale || !isDeepStrictEqual(this.#surroundings(), this.#published)
    // The first snapshot waits until every root has been read.
    if (isNews && (this.#published || !isRoutine)) this.#publish()
  }

  #look(): void {
    this.#events.emit('look')
    if (this.marks.reload(this.#context.time.now())) this.#isStale = true
  }

  #watch(now: number): Promise<void> {
    const wanted = (this.#options.alsoWatch ?? [])
      .filter(existsSync)
      .map((path): Watched => ({ path, kind: 'folder' }))
    this.#watcherOf = new Map()
    for (const compartment of this.#compartments.all) {
      for (const watched of compartment.toWatch(now)) {
        this.#watcherOf.set(watched.path, compartment)
        wanted.push(watched)
      }
    }
    return this.#fileWatcher.watchOnly(wanted)
  }

  #toPoll(): Polled[] {
    const own = (this.#options.alsoPoll ?? []).map((path) => ({ path }))
    return [...own, ...this.#compartments.all.flatMap((each) => each.toPoll())]
  }

  #wakePolled(path: string): void {
    this.#timer.endRest()
    for (const each of this.#compartments.all)
      if (each.toPoll().some((polled) => polled.path === path)) each.wake(path)
  }

  #wake(path: string): void {
    this.#timer.endRest()
    if (this.#options.alsoWatch?.includes(path)) this.#look()
    this.#watcherOf.get(path)?.wake(path)
  }

  #mark(kind: MarkKind, episodes: readonly string[]): void {
    if (this.marks.add(kind, episodes, this.#context.time.now())) this.#publish()
  }

  #snapshotOf(found: Map<string, { view: SessionView }>, at: number): Snapshot {
    const sessions = tellApart(Array.from(found.values(), ({ view }) => view))
    return { at, state: dotState(sessions), sessions: mostPressingFirst(sessions), ...this.#surroundings() }
  }

  #surroundings(): Surroundings {
    const own = [
      this.#fileWatcher.problem ?? this.#restPoller.problem,
      this.marks.problem,
      this.#failure,
    ].flatMap((problem) => problem ?? [])
    return {
      problems: [...this.#compartments.problems(), ...own],
      folders: this.#compartments.all.map((each) => each.folder()),
      wokeAt: this.#context.time.wokeAt,
    }
  }

  /** What the first read finds is in the first snapshot, and is no change. A new alarm does not wait for that snapshot. */
  #announce(from: Compartment, changes: readonly Change[]): void {
    const news = this.#published ? changes : changes.filter(({ notify }) => notify)
    if (news.length === 0 || this.#isClosed) return
    const now = this.#context.time.now()
    const found = this.#compartments.sessions(now)
    const snapshot = this.#snapshotOf(found, now)
    this.#publish(snapshot)
    for (const change of news) {
      const { key } = change.session
      if (found.get(key)?.from !== from || !this.#compartments.isFirstToAnnounce(from, change)) continue
      const qualifier = snapshot.sessions.find((session) => session.key === key)?.qualifier
      this.#events.emit('change', { ...change, session: { ...change.session, qualifier } })
    }
  }

  #publish(snapshot = this.snapshot()): void {
    const { problems, folders, wokeAt } = snapshot
    this.#published = { problems, folders, wokeAt }
    this.#isStale = false
    this.#events.emit('snapshot', snapshot)
  }
}

export const startMonitor = (options: MonitorOptions): Monitor => new LiveMonitor(options)
