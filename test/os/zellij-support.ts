import { execFileSync } from 'node:child_process'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { onTestFinished, vi } from 'vitest'
import { requireProgram } from './support.ts'

const CONFIG = 'show_startup_tips false\nshow_release_notes false\nsession_serialization false\n'
const PANES = ['first', 'beside', 'far', 'stacked', 'behind', 'floating']

/** A session of two tabs, with split, stacked and floating panes. `command` starts it in a terminal. */
export function prepareZellij(name = 'work') {
  requireProgram('zellij')
  // Not a scratch folder, whose path can be too long for a socket.
  const folder = mkdtempSync('/tmp/zellij-test-')
  const pane = (note) =>
    `pane command="sh" { args "-c" "echo $$ $ZELLIJ_PANE_ID > ${join(folder, note)}; exec cat"; };`
  const [first, beside, far, stacked, behind, floating] = PANES.map(pane)
  const [config, layout] = [join(folder, 'config.kdl'), join(folder, 'layout.kdl')]
  writeFileSync(config, CONFIG)
  writeFileSync(
    layout,
    `layout {
      tab { ${first} ${beside} }
      tab { ${far} pane stacked=true { ${stacked} ${behind} }; floating_panes { ${floating} }; }
    }`,
  )
  const program = ['env', `ZELLIJ_SOCKET_DIR=${folder}`, 'zellij', '--config', config]
  const zellij = (...args) => execFileSync('env', [...program, ...args], { encoding: 'utf8' })
  onTestFinished(() => {
    zellij('kill-session', name)
    rmSync(folder, { recursive: true, force: true })
  })
  function readNote(note) {
    const [, pid, id] = /^(\d+) (\d+)\n/.exec(readFileSync(join(folder, note), 'utf8'))
    return [note, { pid: Number(pid), id: `terminal_${id}` }]
  }
  return {
    command: [...program, '--session', name, '--new-session-with-layout', layout],
    panes: () => vi.waitFor(() => Object.fromEntries(PANES.map(readNote)), { timeout: 30_000 }),
    shownPanes: () => zellij('--session', name, 'action', 'list-clients').match(/terminal_\d+/g) ?? [],
  }
}
