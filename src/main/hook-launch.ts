import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { app } from 'electron'
import { runProgram } from '../os/run.ts'
import type { Launch } from '../setup/agent-setup.ts'
import { NODE, placesOnPath } from '../setup/node-path.ts'
import { ownLaunch } from '../setup/targets.ts'
import { APP_FOLDER } from './assets.ts'

/** The newest function that the command needs. Node 20 has it from 20.16, and Node 22 from 22.3. */
const PATH_IF_NEW_ENOUGH = "process.getBuiltinModule ? process.execPath : ''"
/** An app that was started at login or from a menu lacks the shell's PATH. */
const USUAL_FOLDERS = [resolve(APP_FOLDER, '../../../bin'), '/opt/homebrew/bin', '/usr/local/bin']

async function findNode(): Promise<string | undefined> {
  const candidates = [...placesOnPath(), ...USUAL_FOLDERS.map((folder) => join(folder, NODE))]
  for (const candidate of candidates.filter(existsSync)) {
    // A version manager's shim needs the shell's environment, so Node is asked where it really is.
    const node = (await runProgram(candidate, ['-p', PATH_IF_NEW_ENOUGH]))?.trim()
    if (node) return node
  }
  return undefined
}

/** How an agent can run this app's `beckon` command. Undefined with no Node, and in an AppImage, whose path changes at each start. */
export async function findHookLaunch(): Promise<Launch | undefined> {
  const node = process.env.APPIMAGE ? undefined : await findNode()
  const isArchived = app.getAppPath().endsWith('.asar')
  const script = isArchived ? join(process.resourcesPath, 'command/cli.js') : join(APP_FOLDER, 'dist/cli.js')
  return node ? ownLaunch(node, script) : undefined
}
