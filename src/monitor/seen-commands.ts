import { basename } from 'node:path'
import type { SeenCommand } from '../engine/events/presence.ts'
import type { ProcessInfo } from '../os/processes.ts'
import { RecentMap } from '../util/recent-map.ts'

const COMMANDS_KEPT = 100
const LINES_KEPT = 50
/** An idle event loop uses a little of both. A command is busy each time that it has used this much more. */
const BUSY_CPU_MS = 1000
const BUSY_IO_BYTES = 64 * 1024
const TERMINAL_EDITOR = /^(?:vi|n?vim(?:\.\w+)?|nano|pico|editor|ed|micro|hx|joe|mcedit)$/

interface Tracked extends SeenCommand {
  /** Its counters when it was last found busy, or first seen. */
  counted: { cpuMs: number; ioBytes: number }
}

const nameOf = ({ command }: ProcessInfo): string => basename(command[0] ?? '')

/** The commands of one agent process, over all the checks made of it. */
export class SeenCommands {
  readonly #byProcess = new RecentMap<string, Tracked>(COMMANDS_KEPT)

  /** `running` holds at least the agent's descendants. Returns every command that is remembered. */
  update(agentPid: number, running: readonly ProcessInfo[], now: number): SeenCommand[] {
    const childrenOf = (pid: number) => running.filter((info) => info.parentPid === pid && info.pid !== pid)
    const subtree = (info: ProcessInfo): ProcessInfo[] => [info, ...childrenOf(info.pid).flatMap(subtree)]
    const children = childrenOf(agentPid)
    for (const child of children) {
      // Some agents do their work in a second process, so the search goes on below one that leads no session.
      if (!child.leadsSession) children.push(...childrenOf(child.pid))
      const members = child.leadsSession ? subtree(child) : [child]
      const underGit = members.filter((info) => nameOf(info) === 'git').flatMap(subtree)
      const editor = underGit.find((info) => !info.tty && TERMINAL_EDITOR.test(nameOf(info)))
      this.#note(child, members, editor, now)
    }
    return [...this.#byProcess.values()]
  }

  #note(first: ProcessInfo, members: ProcessInfo[], editor: ProcessInfo | undefined, now: number): void {
    const key = `${first.pid} ${first.start}`
    const before = this.#byProcess.get(key)
    const total = (counter: 'cpuMs' | 'ioBytes') =>
      members.reduce((sum, info) => sum + (info[counter] ?? 0), 0)
    const counted = { cpuMs: total('cpuMs'), ioBytes: total('ioBytes') }
    // On macOS a total drops when a child ends, which is a sign of work as well.
    const hasUsed = (counter: 'cpuMs' | 'ioBytes', amount: number) =>
      before !== undefined && Math.abs(counted[counter] - before.counted[counter]) >= amount
    const isBusy = hasUsed('cpuMs', BUSY_CPU_MS) || hasUsed('ioBytes', BUSY_IO_BYTES)
    const startOf = ({ startedAt }: ProcessInfo) => now - Math.max(0, Date.now() - startedAt)
    const isSameEditor = editor?.pid === before?.editor?.pid
    this.#byProcess.set(key, {
      startedAt: before?.startedAt ?? startOf(first),
      lastSeenAt: now,
      leadsSession: first.leadsSession === true,
      commandLines: members.slice(0, LINES_KEPT).map(({ command }) => command.join(' ')),
      busyAt: isBusy ? now : before?.busyAt,
      counted: isBusy || !before ? counted : before.counted,
      editor: isSameEditor
        ? before?.editor
        : editor && { name: nameOf(editor), pid: editor.pid, startedAt: startOf(editor) },
    })
  }
}
