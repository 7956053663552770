import { tellApart } from '../engine/view/names.ts'
import type { Problem, SessionView } from '../engine/view/snapshot.ts'
import { Remote, type RemoteOptions } from './remote.ts'

/** The other machines that the settings list. */
export class Remotes {
  readonly #byHost = new Map<string, Remote>()

  constructor(private readonly options: RemoteOptions) {}

  /** Connects to new hosts and leaves the unlisted ones. The others keep their link. */
  follow(hosts: readonly string[]): void {
    for (const [host, remote] of this.#byHost) {
      if (hosts.includes(host)) continue
      remote.close()
      this.#byHost.delete(host)
    }
    for (const host of hosts)
      if (!this.#byHost.has(host)) this.#byHost.set(host, new Remote(host, this.options))
  }

  sessions(): SessionView[] {
    return [...this.#byHost.values()].flatMap((remote) => tellApart(remote.sessions()))
  }

  problems(): Problem[] {
    return [...this.#byHost.values()].flatMap((remote) => remote.problems())
  }
}
