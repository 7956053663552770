import { dirname, join } from 'node:path'
import manifest from '../../../package.json'
import { hasDisplay } from '../../os/desktop-check.ts'
import { downloadElectron, findElectron, sandboxArguments } from '../../os/electron-binary.ts'
import { beckonPaths } from '../../store/paths.ts'
import type { LaunchWords } from '../../text/en/launch.ts'
import { messageOf } from '../../util/errors.ts'
import { supervise } from './supervise.ts'

/** Bundled code lies directly in dist/. */
const APP_FOLDER = dirname(import.meta.dirname)

type Message = (words: LaunchWords) => string

/** Loaded on need: the launcher stays for as long as the app runs, and usually has nothing to say. */
export async function phrase(message: Message): Promise<string> {
  const [{ launchWords }, { openTerminal }] = await Promise.all([
    import('../../text/launch.ts'),
    import('../terminal.ts'),
  ])
  return message(launchWords(openTerminal().language))
}

async function obtainElectron(): Promise<string | Message> {
  let electron = findElectron()
  if (electron.status === 'not-downloaded') {
    console.error(await phrase((words) => words.downloading))
    const failure = await downloadElectron(electron.installer)
    if (failure) return (words) => words.downloadFailed(failure)
    electron = findElectron()
  }
  if (electron.status === 'found') return electron.path
  const path = electron.status === 'missing' ? electron.path : undefined
  return (words) => (path ? words.noElectronAt(path) : words.noElectron)
}

async function signedProgram(electron: string): Promise<string> {
  const { ownBundle } = await import('../../os/bundle.ts')
  try {
    return await ownBundle({ electron, appFolder: APP_FOLDER, version: manifest.version }, beckonPaths().data)
  } catch (error) {
    console.error(await phrase((words) => words.unsigned(messageOf(error))))
    return electron
  }
}

/** Why Electron cannot run here at all, going by its last words. */
function obstacleIn(complaints: string, program: string): Message | undefined {
  if (/Missing X server|The platform failed to initialize/.test(complaints))
    return (words) => words.deadDisplay
  // Where user namespaces are restricted, as on Ubuntu since 23.10, the sandbox needs a setuid helper.
  if (/SUID sandbox helper binary|No usable sandbox/.test(complaints)) {
    const helper = `'${join(dirname(program), 'chrome-sandbox').replaceAll("'", "'\\''")}'`
    return (words) => words.noSandbox(`sudo chown root ${helper} && sudo chmod 4755 ${helper}`)
  }
  const library = /error while loading shared libraries: ([^:\s]+)/.exec(complaints)?.[1]
  return library ? (words) => words.noLibrary(library) : undefined
}

/** Runs the tray app to its end and takes over its exit code, or gives the reason why it cannot run here. */
export async function launchTray(args: readonly string[]): Promise<Message | undefined> {
  if (!hasDisplay()) return (words) => words.noDisplay
  const electron = await obtainElectron()
  if (typeof electron !== 'string') return electron
  const program = process.platform === 'darwin' ? await signedProgram(electron) : electron
  try {
    const { code, complaints } = await supervise(program, [APP_FOLDER, ...sandboxArguments(), ...args])
    if (code === 0) return undefined
    const obstacle = obstacleIn(complaints.join('\n'), program)
    if (obstacle) return obstacle
    for (const line of complaints) console.error(line)
    process.exitCode = code
    return undefined
  } catch (error) {
    return (words) => words.cannotRun(messageOf(error))
  }
}
