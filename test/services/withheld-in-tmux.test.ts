import { resolve } from 'node:path'
import { expect, test, vi } from 'vitest'
import { watchHome, writeStatus } from '../agents/claude-code/home.ts'
import { START, user } from '../agents/claude-code/rows.ts'
import { startIdleChild } from '../os/support.ts'
import { isolateTmux, startTmux } from '../os/tmux-support.ts'

const PATIENCE = { timeout: 20_000 }
const screenFile = (name) => resolve(`test/fixtures/screens/claude-code/${name}.txt`)

/** A real pane whose process draws each recorded screen that is typed into it. */
async function startPane(first) {
  isolateTmux()
  const { tmux } = startTmux()
  const draw = 'while read file; do clear; head -n 49 "$file"; done'
  const format = '#{pane_id} #{pane_pid} #{socket_path},#{pid},0'
  const [id, pid, TMUX] = tmux(
    'new-session',
    '-d',
    '-x',
    '150',
    '-y',
    '50',
    '-P',
    '-F',
    format,
    'sh',
    '-c',
    draw,
  ).split(' ')
  async function show(name, text) {
    tmux('send-keys', '-t', id, screenFile(name), 'Enter')
    await vi.waitUntil(() => tmux('capture-pane', '-p', '-t', id).includes(text), PATIENCE)
  }
  await show(first, 'Do you want')
  return { pid: Number(pid), show, variables: { TMUX, TMUX_PANE: id } }
}

async function watchWaiting(...owners) {
  const watch = await watchHome()
  for (const [index, owner] of owners.entries()) {
    const sessionId = `session-${index}`
    await watch.log([user(0, 'Go', { sessionId })], sessionId)
    writeStatus(watch.home, owner, { sessionId, status: 'waiting', statusUpdatedAt: START })
  }
  return async () => {
    await watch.pass(3000)
    return watch.monitor.snapshot().sessions.map(({ state, evidence }) => [state, evidence.call?.subject])
  }
}

test('a command that the transcript withholds is read from the pane, and follows the dialog', async () => {
  const pane = await startPane('short')
  const sessions = await watchWaiting(pane)
  await expect.poll(sessions, PATIENCE).toEqual([['dangerous', 'git push --force origin main']])
  await pane.show('wrapped', 'word18')
  await expect.poll(sessions, PATIENCE).toEqual([['waiting', undefined]])
})

test("a session that only inherited a pane's variables is not given that pane's command", async () => {
  const pane = await startPane('short')
  const inherited = Object.entries(pane.variables).map((entry) => entry.join('='))
  const { tmux } = startTmux('editor')
  const pid = Number(tmux('new-session', '-d', '-P', '-F', '#{pane_pid}', 'env', ...inherited, 'cat'))
  const withoutTerminal = await startIdleChild([], {
    detached: true,
    env: { ...process.env, ...pane.variables },
  })
  const sessions = await watchWaiting(pane, { pid }, withoutTerminal)
  await expect.poll(sessions, PATIENCE).toEqual([
    ['dangerous', 'git push --force origin main'],
    ['waiting', undefined],
    ['waiting', undefined],
  ])
})
