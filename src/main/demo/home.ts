import { mkdirSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { dsh } from '../../agents/dsh/index.ts'
import { AGENTS } from '../../agents/registry.ts'
import { beckonPaths } from '../../store/paths.ts'
import { loadSettings, updateSettings } from '../../store/settings.ts'

/**
 * Points Beckon's folders and every agent's at a temporary one for the rest of this process, so that
 * nothing of the user's can be reached. Only their language is kept. Gives DSH's home there.
 */
export function enterDemoHome(): string {
  const { language } = loadSettings(beckonPaths().config).settings
  const home = mkdtempSync(join(tmpdir(), 'beckon-demo-'))
  process.on('exit', () => {
    try {
      rmSync(home, { recursive: true, force: true })
    } catch {
      // Windows keeps what Chromium still has open, until the temporary folder is next emptied.
    }
  })
  process.env.BECKON_HOME = join(home, 'beckon')
  for (const agent of AGENTS) process.env[agent.homeVariable] = join(home, agent.homeFolder)
  updateSettings(beckonPaths().config, { language })
  const dshHome = join(home, dsh.homeFolder)
  mkdirSync(join(dshHome, dsh.layout.folder), { recursive: true })
  return dshHome
}
