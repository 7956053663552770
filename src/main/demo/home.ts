import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { dsh } from '../../agents/dsh/index.ts'
import { dshLayout } from '../../agents/dsh/layout.ts'
import { AGENTS } from '../../agents/registry.ts'
import { homeOf } from '../../sessions/roots.ts'
import { beckonPaths } from '../../store/paths.ts'
import { loadSettings } from '../../store/settings.ts'
import { updateSettings } from '../../store/settings-save.ts'

/**
 * Points Beckon's folders and every agent's at a temporary one for the rest of this process, so that
 * nothing of the user's can be reached. Only their language is kept. Gives DSH's home there.
 */
export function enterDemoHome(): string {
  const { language } = loadSettings(beckonPaths().config).settings
  // Windows' temporary folder may have a short name such as `RUNNER~1`. Watching one aborts Node (libuv#5010).
  const home = realpathSync.native(mkdtempSync(join(tmpdir(), 'beckon-demo-')))
  process.on('exit', () => {
    try {
      rmSync(home, { recursive: true, force: true })
    } catch {
      // Windows keeps what Chromium still has open, until the temporary folder is next emptied.
    }
  })
  process.env.BECKON_HOME = join(home, 'beckon')
  for (const { id, variables } of AGENTS) for (const name of variables) process.env[name] = join(home, id)
  updateSettings(beckonPaths().config, { language })
  const dshHome = homeOf(dsh)
  mkdirSync(join(dshHome, dshLayout.folder), { recursive: true })
  return dshHome
}
