import { app } from 'electron'
import { AGENT_VARIABLES } from '../agents/registry.ts'
import { autostartEntry, type LoginItem, launchAgent } from '../os/login-item.ts'
import { foldersInEnvironment } from '../sessions/roots.ts'
import { asset } from './assets.ts'
import { ownCommand } from './own-command.ts'
import { runKeyEntry } from './run-key.ts'

export function systemLoginItem(): LoginItem {
  const { program, args } = ownCommand()
  if (process.platform === 'win32') return runKeyEntry(app, program, args)
  // These are usually set in a shell's profile, which a login item does not read.
  const variables = foldersInEnvironment(['BECKON_HOME', ...AGENT_VARIABLES])
  // The PATH that launchd gives leaves out Homebrew, and so tmux.
  if (process.platform === 'darwin') {
    return launchAgent([program, ...args], { ...variables, PATH: process.env.PATH ?? '/usr/bin:/bin' })
  }
  const assignments = Object.entries(variables).map(([name, folder]) => `${name}=${folder}`)
  return autostartEntry(['env', ...assignments, program, ...args], asset('icon.png'))
}
