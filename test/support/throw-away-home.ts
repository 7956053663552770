import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, beforeEach } from 'vitest'
import { AGENT_VARIABLES } from '../../src/agents/registry.ts'
import { seenHomesFile } from '../../src/store/seen-homes.ts'

// No test may reach the contributor's own agent folders or settings, even by accident.
const home = realpathSync.native(mkdtempSync(join(tmpdir(), 'beckon-home-')))
process.env.HOME = home
process.env.USERPROFILE = home
process.env.BECKON_HOME = join(home, 'beckon')
process.env.TMUX_TMPDIR = home
const inherited = [...AGENT_VARIABLES, 'BECKON_NTFY_TOKEN', 'TMUX', 'SSH_CONNECTION']
for (const name of [...inherited, 'LC_ALL', 'LC_MESSAGES', 'LANGUAGE']) {
  delete process.env[name]
}
process.env.LANG = 'C.UTF-8'

// Otherwise a test would also see the agent folders that earlier tests named.
beforeEach(() => rmSync(seenHomesFile(join(home, 'beckon')), { force: true }))

afterAll(() => rmSync(home, { recursive: true, force: true }))
