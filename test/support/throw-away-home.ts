import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll } from 'vitest'

// No test may reach the contributor's own agent folders or settings, even by accident.
const home = mkdtempSync(join(tmpdir(), 'beckon-home-'))
process.env.HOME = home
process.env.USERPROFILE = home
process.env.BECKON_HOME = join(home, 'beckon')
for (const name of ['DSH_HOME', 'CLAUDE_CONFIG_DIR', 'CODEX_HOME', 'TMUX', 'LC_ALL', 'LANGUAGE']) {
  delete process.env[name]
}
process.env.LANG = 'C.UTF-8'

afterAll(() => rmSync(home, { recursive: true, force: true }))
