import { execFileSync } from 'node:child_process'
import { onTestFinished, vi } from 'vitest'
import { scratchFolder } from '../support/scratch.ts'
import { requireProgram } from './support.ts'

/** Keeps the current test away from the contributor's own tmux servers. */
export function isolateTmux() {
  requireProgram('tmux')
  vi.stubEnv('TMUX_TMPDIR', scratchFolder())
  onTestFinished(() => vi.unstubAllEnvs())
}

/** A server with the session `work`, in the folder that `isolateTmux` gave. It ends with the test. */
export function startTmux(name = 'test') {
  const options = ['-L', name, '-f', '/dev/null']
  const env = { ...process.env }
  const tmux = (...args) => execFileSync('tmux', [...options, ...args], { env, encoding: 'utf8' }).trim()
  /** Runs a command that makes a pane. Its `pid` is that of a child of the pane's shell, as an agent's is. */
  async function addPane(...args) {
    const id = tmux(...args, '-d', '-P', '-F', '#{pane_id}', "sh -c 'echo $$; exec cat'; exit")
    const pid = await vi.waitUntil(() => Number(tmux('capture-pane', '-p', '-t', id)), { timeout: 20_000 })
    return { id, pid }
  }
  tmux('new-session', '-d', '-s', 'work', 'cat')
  onTestFinished(() => void tmux('kill-server'))
  const shownPanes = () => tmux('list-clients', '-F', '#{pane_id}').split('\n').filter(Boolean)
  return {
    tmux,
    addPane,
    shownPanes,
    attachCommand: (session) => ['tmux', ...options, 'attach', '-t', session],
    untilAttached: (count = 1) => vi.waitUntil(() => shownPanes().length === count, { timeout: 20_000 }),
  }
}
