import { type FSWatcher, mkdirSync, watch, writeFileSync } from 'node:fs'
import { version } from '../../package.json'
import { AGENT_VARIABLES } from '../agents/registry.ts'
import type { Snapshot } from '../engine/view/snapshot.ts'
import type { BeckonPaths } from '../store/paths.ts'
import {
  environmentOf,
  findPublishers,
  type PublishedState,
  removeState,
  requestFile,
  stateFile,
  stateFolder,
} from '../store/published-state.ts'
import { writeWhole } from '../store/write-whole.ts'
import type { AlertService } from './types.ts'

/** What `wait` follows, and what tells a command whose state this is. The rest is written only on request. */
const outlineOf = ({ sessions, problems, folders }: Snapshot): string =>
  JSON.stringify([
    sessions.flatMap(({ episode, seen, dismissed }) => (episode ? [episode, seen, dismissed] : [])),
    problems.map(({ code, path, host }) => [code, path, host]),
    folders.map(({ path }) => path),
  ])

/** Publishes an alert service's state for `status`, `wait` and MCP. It writes nothing while all is quiet. */
export class StatePublisher {
  #watcher?: FSWatcher
  #outline?: string
  #readAt = 0

  constructor(
    private readonly service: Pick<AlertService, 'refresh' | 'snapshot' | 'settings'>,
    private readonly paths: BeckonPaths,
  ) {
    try {
      mkdirSync(stateFolder(paths.data), { recursive: true, mode: 0o700 })
      writeFileSync(requestFile(paths.data), '', { mode: 0o600 })
      this.#watcher = watch(requestFile(paths.data), () => this.#answer()).on('error', () => this.close())
      findPublishers(paths.data)
    } catch {
      // A monitor that cannot hear requests publishes nothing, and each command makes its own pass.
    }
  }

  update(snapshot: Snapshot): void {
    const outline = outlineOf(snapshot)
    // Later, so that a slow disk does not delay the notification that this snapshot may raise.
    if (outline !== this.#outline) setImmediate(() => this.#write())
    this.#outline = outline
  }

  close(): void {
    this.#watcher?.close()
    this.#watcher = undefined
    removeState(this.paths.data, process.pid)
  }

  async #answer(): Promise<void> {
    const startedAt = Date.now()
    await this.service.refresh()
    this.#readAt = startedAt
    this.#write()
  }

  #write(): void {
    if (!this.#watcher) return
    const variables = [...AGENT_VARIABLES]
    const state: PublishedState = {
      version,
      pid: process.pid,
      readAt: this.#readAt,
      environment: environmentOf(this.paths, variables),
      language: this.service.settings().language,
      snapshot: this.service.snapshot(),
    }
    try {
      // The state dies with this process, so it need not reach the disk itself.
      writeWhole(stateFile(this.paths.data, process.pid), JSON.stringify(state), { flush: false })
    } catch {
      removeState(this.paths.data, process.pid)
    }
  }
}
