import { basename, dirname } from 'node:path'
import { type ProcessInfo, systemProcesses } from '../processes.ts'
import { runProgram } from '../run.ts'
import type { Multiplexer } from './pane.ts'

const MOST_PANES_PER_TAB = 50
/** The client that creates a session starts its server within this time. */
const SERVER_START_MS = 3000

const isZellij = ({ command }: ProcessInfo) => basename(command[0] ?? '') === 'zellij'
const isServer = (info: ProcessInfo) => isZellij(info) && info.command[1] === '--server'

/** One session, driven by `zellij action`. Its server runs as `zellij --server FOLDER/VERSION/SESSION`. */
class ZellijSession {
  readonly name: string
  readonly #program: string
  readonly #socketFolder: string

  constructor({ command: [program = '', , ...words] }: ProcessInfo) {
    const socket = words.filter((word) => word !== '--debug').join(' ')
    this.name = basename(socket)
    this.#program = program
    this.#socketFolder = dirname(dirname(socket))
  }

  /** One for each attached client, such as `terminal_3`. */
  async focusedPanes(): Promise<string[]> {
    return (await this.#act('list-clients'))?.match(/(?<=^\d+ +)\w+_\d+/gm) ?? []
  }

  /** Before 0.44 Zellij cannot focus a pane by its id, so the focus is moved until it gets there. */
  async focus(pane: string): Promise<boolean> {
    if ((await this.focusedPanes()).length === 0) return false
    await this.#act('focus-pane-id', pane)
    if (await this.#focusInLayer(pane)) return true
    const tabs = await this.#tabs()
    for (const { number, hasFloatingPanes } of tabs) {
      await this.#act('go-to-tab', number)
      if (await this.#focusInLayer(pane)) return true
      // In a tab with no floating pane, the toggle would open one.
      if (!hasFloatingPanes) continue
      await this.#act('toggle-floating-panes')
      if (await this.#focusInLayer(pane)) return true
      await this.#act('toggle-floating-panes')
    }
    const first = tabs.find(({ isFocused }) => isFocused)
    if (first) await this.#act('go-to-tab', first.number)
    return false
  }

  /** Goes once round the tab's panes, and so ends where it began if the pane is not among them. */
  async #focusInLayer(pane: string): Promise<boolean> {
    const passed = new Set<string>()
    while (passed.size < MOST_PANES_PER_TAB) {
      const focused = await this.focusedPanes()
      if (focused.includes(pane)) return true
      if (passed.has(focused.join())) break
      passed.add(focused.join())
      await this.#act('focus-next-pane')
    }
    return false
  }

  async #tabs() {
    const blocks = (await this.#act('dump-layout'))?.match(/^ {4}tab .*?^ {4}\}/gms) ?? []
    return blocks.map((block, index) => ({
      number: String(index + 1),
      isFocused: /^.* focus=true/.test(block),
      hasFloatingPanes: /^ {8}floating_panes \{/m.test(block),
    }))
  }

  #act(...action: string[]): Promise<string | undefined> {
    // The server's own program, since a client of another version cannot talk to it.
    return runProgram(this.#program, [`--session=${this.name}`, 'action', ...action], {
      env: { ZELLIJ_SOCKET_DIR: this.#socketFolder },
    })
  }
}

/** Zellij does not tell its clients' pids. The likeliest names the session, or else started its server. */
function likeliestClient(clients: readonly ProcessInfo[], server: ProcessInfo, session: string) {
  const startedServer = ({ startedAt }: ProcessInfo) =>
    startedAt <= server.startedAt && server.startedAt - startedAt < SERVER_START_MS
  return clients.findLast(({ command }) => command.includes(session)) ?? clients.findLast(startedServer)
}

export const zellij: Multiplexer = {
  isServer,
  async findPane(server, chain, running) {
    const shell = chain.at(-1)
    const id = shell && (await systemProcesses().variables(shell.pid, ['ZELLIJ_PANE_ID']))?.ZELLIJ_PANE_ID
    if (!shell || !id || !/^\d+$/.test(id)) return undefined
    const session = new ZellijSession(server)
    const pane = `terminal_${id}`
    const clients = running.filter(
      (info) => isZellij(info) && info.tty && !isServer(info) && !info.command.includes('action'),
    )
    const isCertain = clients.length === 1 && running.filter(isServer).length === 1
    const client = isCertain ? clients[0] : likeliestClient(clients, server, session.name)
    return {
      program: 'Zellij',
      tty: shell.tty,
      address: async () => `${session.name}:${id}`,
      title: async () => undefined,
      select: async () => ((await session.focus(pane)) ? client?.pid : undefined),
      async viewers() {
        // A session in the background can list a client that no terminal shows.
        if (!client || !(await session.focusedPanes()).includes(pane)) return []
        // A wrong guess here could silence an alarm.
        return isCertain ? [client.pid] : undefined
      },
    }
  },
}
