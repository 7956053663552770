import { execFile } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { promisify } from 'node:util'

const PROGRAMS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'Electron.app/Contents/MacOS/Electron',
  win32: 'electron.exe',
}
const PROGRAM = PROGRAMS[process.platform] ?? 'electron'

export type ElectronBinary =
  | { status: 'found'; path: string }
  /** The npm package is there, and `installer` fetches its binary. */
  | { status: 'not-downloaded'; installer: string }
  /** `path` is where `ELECTRON_OVERRIDE_DIST_PATH` said it would be. */
  | { status: 'missing'; path?: string }

function packageFolder(): string | undefined {
  try {
    return dirname(createRequire(import.meta.url).resolve('electron/package.json'))
  } catch {
    return undefined
  }
}

/** Looks where the electron package does. Importing that package would start a download instead. */
export function findElectron(): ElectronBinary {
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH
  if (override) {
    const path = join(override, PROGRAM)
    return { status: existsSync(path) ? 'found' : 'missing', path }
  }
  const folder = packageFolder()
  if (!folder) return { status: 'missing' }
  // The installer writes this last, so without it the binary may be half unpacked.
  const receipt = join(folder, 'path.txt')
  const path = existsSync(receipt) && join(folder, 'dist', readFileSync(receipt, 'utf8'))
  return path && existsSync(path)
    ? { status: 'found', path }
    : { status: 'not-downloaded', installer: join(folder, 'install.js') }
}

/** Resolves to why it failed, if it did. */
export async function downloadElectron(installer: string): Promise<string | undefined> {
  // Electron's installer ignores the usual proxy variables unless it is told to use them.
  const hasProxy = process.env.HTTPS_PROXY || process.env.https_proxy
  const env = { ...(hasProxy && { ELECTRON_GET_USE_PROXY: 'true' }), ...process.env }
  try {
    await promisify(execFile)(process.execPath, [installer], { env })
    return undefined
  } catch (error) {
    // The first line repeats the command, and the installer's stack trace follows.
    const [command, ...trace] = String(error).split('\n')
    return trace.find((line) => /^\w*Error\b/.test(line)) ?? command
  }
}

/** Chromium refuses to run as root with its sandbox. Everyone else keeps it. */
export const sandboxArguments = (): string[] => (process.getuid?.() === 0 ? ['--no-sandbox'] : [])
