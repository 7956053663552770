import { isDeepStrictEqual } from 'node:util'
import type { AgentRoot } from '../agents/agent.ts'
import { SECOND } from '../engine/time.ts'
import type { Change, Problem, SessionView } from '../engine/view/snapshot.ts'
import { mayHang } from '../sessions/hanging-roots.ts'
import { agentRoots, rememberHomes, rootSettingProblems } from '../sessions/roots.ts'
import { versionOf } from '../store/json-file.ts'
import { seenHomesFile } from '../store/seen-homes.ts'
import type { Settings } from '../store/settings-schema.ts'
import { RecentMap } from '../util/recent-map.ts'
import { IsolatedRoot } from './isolated-root.ts'
import { RootMonitor } from './root-monitor.ts'
import type { Compartment, CompartmentContext, MonitorOptions } from './types.ts'

/** How often to look whether a root has come, gone, or been mounted. */
const ROOTS_INTERVAL = 25 * SECOND
const EPISODES_KEPT = 200

/** The settings that change how this root is read. */
const readingSettings = (settings: Settings, { agent }: AgentRoot) =>
  JSON.stringify([settings.shellTools, agent.settingKeys?.map((key) => settings[key])])

/** Keeps one compartment for each root that should be watched, and joins their sessions into one list. */
export class Compartments {
  all: readonly Compartment[] = []
  readonly #options: Pick<MonitorOptions, 'roots' | 'startProcess'>
  readonly #context: CompartmentContext
  /** By episode, so that the copy of a session under a second root announces nothing again. */
  readonly #announcedBy = new RecentMap<string, Compartment>(EPISODES_KEPT)
  #settings: Settings
  #seenHomesVersion?: string
  #updatedAt = -Infinity

  constructor(options: MonitorOptions, context: CompartmentContext) {
    this.#options = options
    this.#context = context
    this.#settings = options.settings
    this.#update()
  }

  updateIfDue(): void {
    const isOld = Math.abs(this.#context.time.now() - this.#updatedAt) >= ROOTS_INTERVAL
    if (isOld || this.#seenHomesVersion !== this.#versionOfSeenHomes()) this.#update()
  }

  /** Tells whether the new settings change what is read, or how. */
  applySettings(settings: Settings): boolean {
    const before = this.#settings
    this.#settings = settings
    const affected = this.all.filter(
      ({ root }) => readingSettings(before, root) !== readingSettings(settings, root),
    )
    for (const compartment of affected) compartment.applySettings(settings)
    if (affected.length === 0 && isDeepStrictEqual(before.roots, settings.roots)) return false
    this.#update()
    return true
  }

  /** Of a session that has a copy under a second root, the one that has got further counts. */
  sessions(now: number): Map<string, { view: SessionView; from: Compartment }> {
    const furthest = new Map<string, { view: SessionView; from: Compartment }>()
    for (const from of this.all) {
      for (const view of from.sessions(now)) {
        const isAhead = view.lastEventAt > (furthest.get(view.key)?.view.lastEventAt ?? -Infinity)
        if (isAhead) furthest.set(view.key, { view, from })
      }
    }
    return furthest
  }

  /** False for an alarm that another root's copy of the session has raised already. */
  isFirstToAnnounce(from: Compartment, { notify, session: { episode } }: Change): boolean {
    if (!notify || episode === undefined) return true
    if (!this.#announcedBy.has(episode)) this.#announcedBy.set(episode, from)
    return this.#announcedBy.get(episode) === from
  }

  problems(): Problem[] {
    return [...rootSettingProblems(this.#settings), ...this.all.flatMap((each) => each.problems())]
  }

  #versionOfSeenHomes(): string | undefined {
    const { dataFolder } = this.#context
    return dataFolder && versionOf(seenHomesFile(dataFolder))
  }

  #update(): void {
    const { dataFolder, time } = this.#context
    const { roots = agentRoots(this.#settings, dataFolder), startProcess } = this.#options
    this.#seenHomesVersion = this.#versionOfSeenHomes()
    this.#updatedAt = time.now()
    if (!this.#options.roots && dataFolder) void rememberHomes(dataFolder)
    const unused = new Set(this.all)
    this.all = roots.map((root) => {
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
}
