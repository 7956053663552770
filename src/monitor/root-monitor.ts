import { existsSync } from 'node:fs'
import type { AgentRoot } from '../agents/agent.ts'
import { DestructiveCheck } from '../agents/shared/parsers.ts'
import type { AgentEvent } from '../engine/events/events.ts'
import type { Thread } from '../engine/state/thread.ts'
import { SECOND } from '../engine/time.ts'
import type { Problem, SessionView, WatchedFolder } from '../engine/view/snapshot.ts'
import type { Polled } from '../os/polling-thread.ts'
import { placeOfFolder, readFirstWatched } from '../store/first-watched.ts'
import type { Settings } from '../store/settings-schema.ts'
import { messageOf } from '../util/errors.ts'
import { within } from '../util/within.ts'
import { CommandWatch } from './command-watch.ts'
import type { Watched } from './file-watcher.ts'
import type { FollowedLog, LogContext } from './followed-log.ts'
import { FollowedLogs } from './followed-logs.ts'
import { PresenceReader } from './presence-reader.ts'
import { SessionTable } from './session-table.ts'
import type { Compartment, CompartmentContext, PollRequest } from './types.ts'
import { WorkQueue } from './work-queue.ts'

/** While no session works, an owner that leaves raises no alarm, and all else that matters wakes a watcher. */
const PRESENCE_AT_REST = 5 * SECOND
const COMMANDS_PATIENCE = SECOND
/** A root is quiet once none of its logs has grown for this long. */
export const QUIET_AFTER = 10 * SECOND

/** Reads and judges one root in this process. Its work has a queue of its own, so it waits for no other root. */
export class RootMonitor implements Compartment {
  readonly root: AgentRoot
  readonly #context: CompartmentContext
  readonly #table: SessionTable
  readonly #check = new DestructiveCheck()
  readonly #queue = new WorkQueue((error) => this.#fail(error))
  #settings: Settings
  /** Undefined until the root exists, so that an agent that is not installed loads no code. */
  #open?: { logs: FollowedLogs; presence: PresenceReader }
  #exists = false
  #historyShare = 1
  #failure?: Problem
  #presenceReadAt = -Infinity
  /** A change of presence can make a log live. Only polls then sort it among those, and have it watched. */
  #wokenAt = -Infinity
  #presenceFolders: string[] = []
  #goneOwners = new Set<string>()

  constructor(root: AgentRoot, settings: Settings, context: CompartmentContext) {
    this.root = root
    this.#settings = settings
    this.#context = context
    const { time, marks, memory, unseenAlarms, pass, dataFolder } = context
    const startedAt = time.now() + time.setBackBy
    const watchedSince = () => (pass ? undefined : startedAt - time.setBackBy)
    const place = placeOfFolder({ agent: root.agent.id, path: root.path })
    const firstWatchedAt = dataFolder === undefined ? undefined : readFirstWatched(dataFolder).get(place)
    const presenceOf = ({ facts }: Thread) => this.#open?.presence.report.sessions.get(facts.id ?? '')
    this.#table = new SessionTable({
      agent: root.agent,
      isLocal: root.local,
      time,
      check: this.#check,
      marks,
      memory,
      unseenAlarms,
      knowsOwners: pass?.at === undefined,
      watchedSince,
      firstWatchedAt: () => Math.min(firstWatchedAt ?? Infinity, watchedSince() ?? Infinity),
      presenceOf,
      commands: new CommandWatch(presenceOf),
    })
  }

  get dueAt(): number {
    return this.#table.dueAt
  }

  get grewAt(): number {
    return this.#open?.logs.grewAt ?? 0
  }

  get #hearsOfPresence(): boolean {
    // With no log followed, presence matters only if it names the sessions that the agent loads.
    const isUnneeded = this.#open?.logs.byFile.size === 0 && this.#open.presence.report.loaded === undefined
    return isUnneeded || this.#presenceFolders.length > 0
  }

  async poll(request: PollRequest): Promise<void> {
    this.#historyShare = request.historyShare
    if (request.isRoutine) {
      await this.#poll(true)
      return void this.#useCommands()
    }
    // The caller wants what is so now. It waits outside the queue, so that no alarm waits with it.
    await this.#useLatePresence()
    await this.#poll(false)
    await this.#useLatePresence()
    await within(COMMANDS_PATIENCE, this.#useCommands())
  }

  rest(now: number): boolean {
    if (!this.#open) return this.root.local && !this.#failure && !existsSync(this.root.path)
    const { logs, presence } = this.#open
    const quietFor = now - Math.max(this.grewAt, this.#wokenAt)
    const isQuiet = this.#table.isAtRest && quietFor >= QUIET_AFTER && now < this.dueAt
    return isQuiet && logs.isWatched && (this.#hearsOfPresence || presence.source.polledFile !== undefined)
  }

  needsPoll(now: number): boolean {
    return !this.rest(now) || (this.#open?.logs.needPoll(now) ?? false)
  }

  toPoll(): Polled[] {
    if (!this.root.local) return []
    const polled = this.#open ? this.#open.presence.source.polledFile : { path: this.root.path }
    return polled ? [polled] : []
  }

  /** The logs are read again afterwards, since a command that has just ended has a result in them. */
  async #useCommands(): Promise<void> {
    if (await this.#table.checkCommands(this.#context.time.now())) await this.#readSoon()
  }

  async #useLatePresence(): Promise<void> {
    if (await this.#open?.presence.hasLateAnswer()) await this.#readSoon()
  }

  #poll(isRoutine: boolean): Promise<void> {
    return this.#queue.add(isRoutine ? 'poll' : 'refresh', async () => {
      this.#failure = undefined
      // A store that has logs notices by itself when its folder goes.
      if (!isRoutine || !this.#open?.logs.store.count) this.#exists = existsSync(this.root.path)
      if (this.#exists) this.#open ??= await this.#openRoot()
      if (!this.#open) return
      const now = this.#context.time.now()
      const mayWatch = this.root.local && !this.#context.pass && this.#table.isAtRest
      // The logs that are already followed can be read even where the search for new ones fails.
      await this.#open.logs
        .search({ now, historyShare: this.#historyShare, mayWatch })
        .catch((error) => this.#fail(error))
      await this.#read(isRoutine)
      if (this.#context.pass) return
      this.#open.logs.tidy(this.#table, now)
      // The first destructive command should not have to wait for the rules to load.
      if (!this.#table.isAtRest) await this.#check.prepare()
    })
  }

  wake(path: string): void {
    const log = this.#open?.logs.byFile.get(path)
    if (log) void this.#queue.add(path, () => this.#readOne(log))
    else void this.#readSoon()
  }

  /** A root from another machine is often a mount, where a watch hears nothing. */
  toWatch(now: number): Watched[] {
    if (!this.root.local || !this.#open) return []
    this.#presenceFolders = (this.#open.presence.source.watchFolders ?? []).filter(existsSync)
    return [
      ...this.#open.logs.toWatch(now),
      ...this.#presenceFolders.map((path): Watched => ({ path, kind: 'folder' })),
    ]
  }

  sessions(now: number): SessionView[] {
    return this.#table.views(now)
  }

  problems(): Problem[] {
    const { agent, path, configured } = this.root
    const missing: Problem[] =
      configured && !this.#exists ? [{ code: 'root-missing', agent: agent.id, path }] : []
    const { logs, presence } = this.#open ?? {}
    return [
      missing,
      this.#failure ?? [],
      presence?.problems() ?? [],
      logs?.problems() ?? [],
      this.#table.problems(),
    ].flat()
  }

  folder(): WatchedFolder {
    const { agent, path } = this.root
    return {
      agent: agent.id,
      agentName: agent.name,
      path,
      exists: this.#exists,
      logs: this.#open?.logs.store.count ?? 0,
    }
  }

  /** The logs are read anew at the next poll. The sessions keep their episodes. */
  applySettings(settings: Settings): void {
    this.#settings = settings
    void this.#queue.add('settings', async () => this.#closeRoot())
  }

  async close(): Promise<void> {
    await this.#queue.close()
    this.#closeRoot()
  }

  async #openRoot() {
    const { root } = this
    const { agent } = root
    const { time, pass } = this.#context
    const settings = this.#settings
    const [format, openPresence] = await Promise.all([agent.loadFormat(), agent.loadPresence?.()])
    const wake = () => void this.#readSoon()
    const source = openPresence?.({ root, settings, sources: pass?.at === undefined ? 'all' : 'files', wake })
    this.#table.needsRegrouping = true
    const logContext: LogContext = {
      agent,
      shellTools: settings.shellTools,
      sleeps: time.sleeps,
      onRegroup: () => {
        this.#table.needsRegrouping = true
        this.#context.onStale()
      },
      onLiveEvent: (log, event) => this.#tellOfEvent(log, event),
    }
    const logs = new FollowedLogs(root, format, logContext, () => void this.#poll(true))
    const nobody = { read: async () => ({ sessions: new Map() }) }
    return { logs, presence: new PresenceReader(source ?? nobody, root, wake) }
  }

  #closeRoot(): void {
    this.#open?.presence.source.close?.()
    this.#open?.logs.store.close()
    this.#open = undefined
  }

  #tellOfEvent(log: FollowedLog, event: AgentEvent): void {
    const family = this.#table.familyOf(log)
    if (family?.session.main === log.threads.own && event.subagentId === undefined)
      this.#context.onEvent(family.key, event)
  }

  #readSoon(): Promise<void> {
    this.#wokenAt = this.#context.time.now()
    return this.#queue.add('read', () => this.#read(false))
  }

  /** The clock is read first, so that whatever it finds overdue has had its log read since. */
  async #read(isRoutine: boolean): Promise<void> {
    if (!this.#open) return
    const { logs, presence } = this.#open
    const now = this.#context.time.now()
    let hasGrown = await logs.readChanged(now)
    const canRest = isRoutine && !hasGrown && this.#table.isAtRest && this.#hearsOfPresence
    const needsPresence = !canRest || Math.abs(now - this.#presenceReadAt) >= PRESENCE_AT_REST
    if (needsPresence) {
      this.#presenceReadAt = now
      await presence.read(logs.known(), now)
      this.#table.regroupIfNeeded(logs.byFile.values(), now)
      const lostParents = this.#table.waitingOrphans.flatMap(({ parentId }) => parentId ?? [])
      await logs.recall([...(presence.report.loaded ?? []), ...lostParents])
      // An owner's last rows may have landed between the two reads, and they tell an exit from a death.
      if (this.#hasOwnerLeft(presence) || logs.hasUnread) {
        hasGrown = true
        await logs.readChanged(now)
        await presence.read(logs.known(), now)
      }
    }
    if (hasGrown) this.#context.onStale()
    this.#table.regroupIfNeeded(logs.byFile.values(), now)
    this.#context.onChanges(this, await this.#table.judgeAll(needsPresence, now))
  }

  #hasOwnerLeft({ report }: PresenceReader): boolean {
    const before = this.#goneOwners
    this.#goneOwners = new Set(
      [...report.sessions].flatMap(([id, { owner }]) => (owner === 'gone' ? id : [])),
    )
    return [...this.#goneOwners].some((id) => !before.has(id))
  }

  /** The short way to an alarm: one log is read, and its session alone is judged. */
  async #readOne(log: FollowedLog): Promise<void> {
    const now = this.#context.time.now()
    await this.#open?.logs.read(log, now)
    this.#context.onStale()
    const family = this.#table.familyOf(log)
    const session = this.#table.sessionOf(family)
    // A log that grows after its owner has gone has another owner.
    if (!family || !session || session.owner === 'gone' || this.#table.needsRegrouping)
      return this.#read(false)
    this.#context.onChanges(this, await this.#table.judge(family, session, now))
  }

  #fail(error: unknown): void {
    this.#failure = {
      code: 'internal',
      agent: this.root.agent.id,
      path: this.root.path,
      detail: messageOf(error),
    }
  }
}
