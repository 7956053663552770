import { EventEmitter } from 'node:events'
import { existsSync } from 'node:fs'
import { isDeepStrictEqual } from 'node:util'
import type { AgentRoot } from '../agents/agent.ts'
import { dotState, mostPressingFirst } from '../engine/notify/dot.ts'
import { SECOND } from '../engine/time.ts'
import { tellApart } from '../engine/view/names.ts'
import type { Change, SessionView, Snapshot } from '../engine/view/snapshot.ts'
import { mayHang } from '../sessions/hanging-roots.ts'
import { agentRoots, rememberHomes, rootSettingProblems } from '../sessions/roots.ts'
import { sweepShare } from '../sessions/stores/files/file-store.ts'
import { versionOf } from '../store/json-file.ts'
import { type MarkKind, Marks } from '../store/marks.ts'
import { seenHomesFile } from '../store/seen-homes.ts'
import { SessionMemory } from '../store/session-memory.ts'
import type { Settings } from '../store/settings-schema.ts'
import { RecentMap } from '../util/recent-map.ts'
import { within } from '../util/within.ts'
import { systemClock } from './clock.ts'
import { FileWatcher, type Watched } from './file-watcher.ts'
import { IsolatedRoot } from './isolated-root.ts'
import { RootMonitor } from './root-monitor.ts'
import { SleepDetector } from './sleep-detector.ts'
import type { Compartment, CompartmentContext, Monitor, MonitorEvents, MonitorOptions } from './types.ts'

const POLL_INTERVAL = SECOND
/** Once no log has grown for a while. A resumed session must still be noticed within 2 s. */
const QUIET_POLL_INTERVAL = 1.8 * SECOND
const QUIET_AFTER = 10 * SECOND
/** While all is quiet, the watches and the problems are gone through only this often. */
const QUIET_REVIEW_INTERVAL = 5 * SECOND
/** After the first poll, a root that takes longer than this is left to finish by itself. */
const POLL_PATIENCE = SECOND
/** How often to look whether a root has come, gone, or been mounted. */
const ROOTS_INTERVAL = 30 * SECOND
const EPISODES_KEPT = 200

type Surroundings = Pick<Snapshot, 'problems' | 'folders' | 'wokeAt'>

/** The settings that change how this root is read. */
const readingSettings = (settings: Settings, { agent }: AgentRoot) =>
  JSON.stringify([settings.shellTools, agent.settingKeys?.map((key) => settings[key])])

/** Polls every root on one timer, and joins what they know into one snapshot. */
class LiveMonitor implements Monitor {
  readonly ready: Promise<void>
  readonly marks: Marks
  readonly #events = new EventEmitter()
  readonly #context: CompartmentContext
  readonly #fileWatcher = new FileWatcher((path) => this.#wake(path))
  /** By episode, so that the copy of a session under a second root announces nothing again. */
  readonly #announcedBy = new RecentMap<string, Compartment>(EPISODES_KEPT)
  /** Undefined where nothing that Beckon has stored may count. */
  readonly #dataFolder?: string
  #seenHomesVersion?: string
  #settings: Settings
  #compartments: Compartment[] = []
  #watcherOf = new Map<string, Compartment>()
  #rootsFoundAt = -Infinity
  #reviewedAt = -Infinity
  /** What the last snapshot said besides its sessions. Undefined before the first. */
  #published?: Surroundings
  #isStale = false
  #isClosed = false
  #cancelPoll?: () => void

  constructor(private readonly options: MonitorOptions) {
    const { settings, pass, dataFolder, clock = systemClock } = options
    this.#settings = settings
    this.#dataFolder = pass?.at === undefined ? dataFolder : undefined
    this.marks = new Marks(this.#dataFolder)
    this.#context = {
      pass,
      dataFolder,
      time: new SleepDetector(() => pass?.at ?? clock.now()),
      marks: this.marks,
      memory: new SessionMemory(this.#dataFolder),
      onChanges: (from, changes) => this.#announce(from, changes),
      onStale: () => {
        this.#isStale = true
      },
      onEvent: (key, event) => this.#events.emit('event', key, event),
    }
    // A moment later, so that the caller can listen first.
    this.ready = Promise.resolve().then(() => this.refresh())
    this.#updateRoots()
  }

  on<Name extends keyof MonitorEvents>(name: Name, listener: (...args: MonitorEvents[Name]) => void) {
    const untyped = listener as (...args: unknown[]) => void
    this.#events.on(name, untyped)
    return () => void this.#events.off(name, untyped)
  }

  snapshot(): Snapshot {
    const at = this.#context.time.now()
    const sessions = tellApart([...this.#furthestSessions(at).values()].map(({ view }) => view))
    return { at, state: dotState(sessions), sessions: mostPressingFirst(sessions), ...this.#surroundings() }
  }

  refresh(): Promise<void> {
    return this.#poll(false)
  }

  markSeen(episodes: readonly string[]): void {
    this.#mark('seen', episodes)
  }

  dismiss(episode: string): void {
    this.#mark('dismissed', [episode])
  }

  async applySettings(settings: Settings): Promise<void> {
    const before = this.#settings
    this.#settings = settings
    const affected = this.#compartments.filter(
      ({ root }) => readingSettings(before, root) !== readingSettings(settings, root),
    )
    for (const compartment of affected) compartment.applySettings(settings)
    if (affected.length === 0 && isDeepStrictEqual(before.roots, settings.roots)) return
    this.#updateRoots()
    await this.refresh()
  }

  async close(): Promise<void> {
    this.#isClosed = true
    this.#cancelPoll?.()
    await Promise.all([...this.#compartments.map((each) => each.close()), this.#fileWatcher.watchOnly([])])
  }

  #versionOfSeenHomes(): string | undefined {
    return this.#dataFolder && versionOf(seenHomesFile(this.#dataFolder))
  }

  #updateRoots(): void {
    const { roots = agentRoots(this.#settings, this.#dataFolder), startProcess } = this.options
    this.#seenHomesVersion = this.#versionOfSeenHomes()
    if (!this.options.roots && this.#dataFolder) void rememberHomes(this.#dataFolder)
    this.#rootsFoundAt = this.#context.time.now()
    const unused = new Set(this.#compartments)
    this.#compartments = roots.map((root) => {
      const isIsolated = startProcess !== false && mayHang(root)
      const same = [...unused].find(
        (each) => isDeepStrictEqual(each.root, root) && each instanceof IsolatedRoot === isIsolated,
      )
      if (same && unused.delete(same)) return same
      return isIsolated
        ? new IsolatedRoot(root, this.#settings, this.#context, startProcess)
        : new RootMonitor(root, this.#settings, this.#context)
    })
    for (const compartment of unused) void compartment.close()
  }

  async #poll(isRoutine: boolean): Promise<void> {
    if (this.#isClosed) return
    const { time, pass } = this.#context
    // A slow root must not put off the next poll of the others.
    this.#pollIn(QUIET_POLL_INTERVAL)
    const areRootsOld = Math.abs(time.now() - this.#rootsFoundAt) >= ROOTS_INTERVAL
    if (areRootsOld || this.#seenHomesVersion !== this.#versionOfSeenHomes()) this.#updateRoots()
    this.#look()
    const request = {
      isRoutine: isRoutine && !this.#fileWatcher.problem,
      historyShare: sweepShare(this.#compartments.map((each) => each.folder().logs)),
    }
    const polled = Promise.all(this.#compartments.map((each) => each.poll(request)))
    await (isRoutine ? within(POLL_PATIENCE, polled) : polled)
    if (this.#isClosed) return
    const now = time.now()
    const isQuiet = this.#compartments.every(({ grewAt }) => now - grewAt >= QUIET_AFTER)
    if (
      !isRoutine ||
      !isQuiet ||
      this.#isStale ||
      Math.abs(now - this.#reviewedAt) >= QUIET_REVIEW_INTERVAL
    ) {
      this.#reviewedAt = now
      if (!pass) await this.#watch(now)
      const isNews = this.#isStale || !isDeepStrictEqual(this.#surroundings(), this.#published)
      // The first snapshot waits until every root has been read.
      if (isNews && (this.#published || !isRoutine)) this.#publish()
    }
    const untilDue = this.#compartments.map(({ dueAt }) => dueAt - now).filter((ms) => ms > 0)
    this.#pollIn(Math.min(isQuiet ? QUIET_POLL_INTERVAL : POLL_INTERVAL, ...untilDue))
  }

  #pollIn(ms: number): void {
    this.#cancelPoll?.()
    if (!this.#context.pass && !this.#isClosed)
      this.#cancelPoll = (this.options.clock ?? systemClock).after(ms, () => void this.#poll(true))
  }

  #look(): void {
    this.#events.emit('look')
    if (this.marks.reload(this.#context.time.now())) this.#isStale = true
  }

  #watch(now: number): Promise<void> {
    const wanted = (this.options.alsoWatch ?? [])
      .filter(existsSync)
      .map((path): Watched => ({ path, kind: 'folder' }))
    this.#watcherOf = new Map()
    for (const compartment of this.#compartments) {
      for (const watched of compartment.toWatch(now)) {
        this.#watcherOf.set(watched.path, compartment)
        wanted.push(watched)
      }
    }
    return this.#fileWatcher.watchOnly(wanted)
  }

  #wake(path: string): void {
    if (this.options.alsoWatch?.includes(path)) this.#look()
    this.#watcherOf.get(path)?.wake(path)
  }

  #mark(kind: MarkKind, episodes: readonly string[]): void {
    if (this.marks.add(kind, episodes, this.#context.time.now())) this.#publish()
  }

  /** By key. Of a session that has a copy under a second root, the one that has got further counts. */
  #furthestSessions(now: number): Map<string, { view: SessionView; from: Compartment }> {
    const furthest = new Map<string, { view: SessionView; from: Compartment }>()
    for (const from of this.#compartments) {
      for (const view of from.sessions(now)) {
        if (view.lastEventAt > (furthest.get(view.key)?.view.lastEventAt ?? -Infinity))
          furthest.set(view.key, { view, from })
      }
    }
    return furthest
  }

  #surroundings(): Surroundings {
    const problems = [
      ...rootSettingProblems(this.#settings),
      ...this.#compartments.flatMap((each) => each.problems()),
      ...[this.#fileWatcher.problem ?? [], this.marks.problem ?? []].flat(),
    ]
    return {
      problems,
      folders: this.#compartments.map((each) => each.folder()),
      wokeAt: this.#context.time.wokeAt,
    }
  }

  /** What the first read finds is in the first snapshot, and is no change. A new alarm does not wait for that snapshot. */
  #announce(from: Compartment, changes: readonly Change[]): void {
    const news = this.#published ? changes : changes.filter(({ notify }) => notify)
    if (news.length === 0 || this.#isClosed) return
    const furthest = this.#furthestSessions(this.#context.time.now())
    const { sessions } = this.#publish()
    for (const change of news) {
      const { key, episode = '' } = change.session
      const isRepeat = change.notify && (this.#announcedBy.get(episode) ?? from) !== from
      if (furthest.get(key)?.from !== from || isRepeat) continue
      if (change.notify) this.#announcedBy.set(episode, from)
      const qualifiers = sessions.find((session) => session.key === key)?.qualifiers
      this.#events.emit('change', { ...change, session: { ...change.session, qualifiers } })
    }
  }

  #publish(): Snapshot {
    const snapshot = this.snapshot()
    const { problems, folders, wokeAt } = snapshot
    this.#published = { problems, folders, wokeAt }
    this.#isStale = false
    this.#events.emit('snapshot', snapshot)
    return snapshot
  }
}

export const startMonitor = (options: MonitorOptions): Monitor => new LiveMonitor(options)
