import { readdir } from 'node:fs/promises'
import { delimiter, join } from 'node:path'
import { type ProcessInfo, type ProcessTable, systemProcesses } from '../processes.ts'
import { runProgram } from '../run.ts'
import type { Multiplexer } from './pane.ts'

/** An app started from the macOS Dock has none of the package managers on its PATH. */
const USUAL_FOLDERS = ['/opt/homebrew/bin', '/usr/local/bin', '/opt/local/bin']
const TMUX_VARIABLE = /^(.+),(\d+),-?\d+$/

interface TmuxServer {
  pid: number
  socket: string
}

interface TmuxPane {
  socket: string
  id: string
  tty: string
  window: string
  /** A window can be linked into several. */
  sessions: string[]
}

interface TmuxClient {
  pid: number
  name: string
  activeAt: number
  session: string
  /** The pane that its keys go to. */
  pane: string
}

export const tmuxMultiplexer: Multiplexer = {
  isServer: ({ command }) => /(^|\/)tmux[^/]*$/.test(command[0] ?? ''),
  async findPane(server, chain) {
    const socket = await socketOf(server, chain)
    const pane = socket && (await findPane(socket, chain))
    if (!pane) return undefined
    const read = async (format: string) =>
      (await tmux(socket, ['display-message', '-p', '-t', pane.id, format]))?.trimEnd()
    return {
      program: 'tmux',
      tty: pane.tty,
      address: () => read('#{session_name}:#{window_index}.#{pane_index}'),
      title: () => read('#{pane_title}'),
      select: async () => (await showPane(pane))?.pid,
      viewers: async () =>
        (await listClients(socket))?.filter((client) => client.pane === pane.id).map(({ pid }) => pid),
    }
  },
}

/** A server tells the processes in its panes where it listens. */
async function socketOf(server: ProcessInfo, chain: readonly ProcessInfo[]): Promise<string | undefined> {
  for (const { pid } of chain) {
    const named = parseVariable((await systemProcesses().variables(pid, ['TMUX']))?.TMUX)
    if (named?.pid === server.pid) return named.socket
  }
  return undefined
}

async function findPane(socket: string, chain: readonly ProcessInfo[]): Promise<TmuxPane | undefined> {
  const format = ['pane_pid', 'pane_id', 'pane_tty', 'window_id', 'session_id'] as const
  const panes = await list(socket, ['list-panes', '-a'], format)
  const links = panes?.filter(({ pane_pid }) => chain.some(({ pid }) => pid === Number(pane_pid))) ?? []
  const [pane] = links
  const sessions = links.map(({ session_id }) => session_id)
  return pane && { socket, id: pane.pane_id, tty: pane.pane_tty, window: pane.window_id, sessions }
}

export type PaneAddress = Pick<TmuxPane, 'socket' | 'id' | 'tty'>

/** The pane that a process's environment names, with the process's own terminal. */
export async function paneOf(pid: number, table: ProcessTable): Promise<PaneAddress | undefined> {
  const { TMUX, TMUX_PANE: id = '' } = (await table.variables(pid, ['TMUX', 'TMUX_PANE'])) ?? {}
  const socket = parseVariable(TMUX)?.socket
  if (!socket || !/^%\d+$/.test(id)) return undefined
  const tty = (await table.list([pid]))?.[0]?.tty
  return tty ? { socket, id, tty } : undefined
}

/** The visible text. Undefined if the pane has another terminal: an editor started from it inherits its variables. */
export async function capturePane({ socket, id, tty }: PaneAddress): Promise<string | undefined> {
  const output = await tmux(socket, [
    'display-message',
    '-p',
    '-t',
    id,
    '#{pane_tty}',
    ';',
    'capture-pane',
    '-p',
    '-t',
    id,
  ])
  return output?.startsWith(`${tty}\n`) ? output.slice(tty.length + 1) : undefined
}

/** The most recently active first. */
async function listClients(socket: string): Promise<TmuxClient[] | undefined> {
  const format = ['client_pid', 'client_activity', 'session_id', 'pane_id', 'client_name'] as const
  return (await list(socket, ['list-clients'], format))
    ?.map((client) => ({
      pid: Number(client.client_pid),
      name: client.client_name,
      activeAt: Number(client.client_activity) * 1000,
      session: client.session_id,
      pane: client.pane_id,
    }))
    .sort((a, b) => b.activeAt - a.activeAt)
}

/** Selects the pane, and brings to it the client that has least far to go. Gives that client, if there is one. */
async function showPane(pane: TmuxPane): Promise<TmuxClient | undefined> {
  const clients = (await listClients(pane.socket)) ?? []
  const attached = clients.filter(({ session }) => pane.sessions.includes(session))
  const nearest = attached.find((client) => client.pane === pane.id) ?? attached[0]
  const client = nearest ?? clients[0]
  const session = nearest?.session ?? pane.sessions[0] ?? ''
  const commands = ['select-window', '-t', `${session}:${pane.window}`, ';', 'select-pane', '-t', pane.id]
  if (client && !nearest) commands.push(';', 'switch-client', '-c', client.name, '-t', session)
  return (await tmux(pane.socket, commands)) === undefined ? undefined : client
}

/** When the user last typed into any of their tmux servers, to the second. Undefined with no client attached. */
export async function lastTmuxActivity(): Promise<number | undefined> {
  const folder = join(process.env.TMUX_TMPDIR || '/tmp', `tmux-${process.getuid?.()}`)
  const names = await readdir(folder).catch(() => [])
  const sockets = new Set(
    [parseVariable(process.env.TMUX)?.socket ?? [], names.map((name) => join(folder, name))].flat(),
  )
  const clients = await Promise.all([...sockets].map(listClients))
  const times = clients.flatMap((ofServer) => ofServer?.[0]?.activeAt ?? [])
  return times.length > 0 ? Math.max(...times) : undefined
}

function parseVariable(value = ''): TmuxServer | undefined {
  const [, socket, pid] = TMUX_VARIABLE.exec(value) ?? []
  return socket ? { socket, pid: Number(pid) } : undefined
}

/** Only for format variables whose values hold no space. */
async function list<Name extends string>(socket: string, command: string[], names: readonly Name[]) {
  const output = await tmux(socket, [...command, '-F', names.map((name) => `#{${name}}`).join(' ')])
  const rows = output
    ?.split('\n')
    .filter(Boolean)
    .map((line) => line.split(' '))
  return rows?.map(
    (row) => Object.fromEntries(names.map((name, at) => [name, row[at] ?? ''])) as Record<Name, string>,
  )
}

function tmux(socket: string, args: string[]): Promise<string | undefined> {
  const PATH = [process.env.PATH || '/usr/bin', ...USUAL_FOLDERS].join(delimiter)
  // Without -u, tmux replaces all but ASCII where no locale is set, as in an app started from the Dock.
  return runProgram('tmux', ['-u', '-S', socket, ...args], { env: { PATH } })
}
