import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpSync } from 'node:fs'
import { join, relative, win32 } from 'node:path'
import { onTestFinished } from 'vitest'

const { WINDOWS_HOME, WINEPREFIX } = process.env
if (!WINDOWS_HOME) throw new Error('Run this suite with: scripts/windows-node npm run test:windows')

/** The Linux path of something in the Windows user's home. */
export const inHome = (...parts) => join(WINDOWS_HOME, ...parts)

export const windowsPath = (path) => win32.join('C:', relative(join(WINEPREFIX, 'drive_c'), path))

const INSTALLED = inHome('AppData/Roaming/npm/node_modules/beckon')
export const CLI = windowsPath(join(INSTALLED, 'dist/cli.js'))

/** Puts Beckon where `npm install -g` would. */
export function install() {
  for (const name of ['dist', 'package.json']) cpSync(name, join(INSTALLED, name), { recursive: true })
}

/** Starts Node for Windows. Wine ends what is left of it when the suite is over. */
export function startNode(args) {
  const child = spawn('node.exe', args, { cwd: WINDOWS_HOME })
  const printed = { stdout: '', stderr: '' }
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      printed[name] += text
    })
  }
  onTestFinished(() => void child.kill())
  return { child, printed }
}

export async function runNode(args, input = '') {
  const { child, printed } = startNode(args)
  child.stdin.end(input)
  const [code] = await once(child, 'close')
  return { ...printed, code }
}
