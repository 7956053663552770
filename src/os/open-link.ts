import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { setTimeout as delay } from 'node:timers/promises'

/** An opener that has to start the browser runs for as long as the browser does. */
const FAILS_WITHIN_MS = 2000

function opener(): [program: string, ...args: string[]] {
  if (process.platform === 'win32') return ['rundll32', 'url.dll,FileProtocolHandler']
  return [process.platform === 'darwin' ? '/usr/bin/open' : 'xdg-open']
}

/** Hands a URL to the system where there is no Electron to do so. Rejects if nothing opens it. */
export async function openLink(url: string): Promise<void> {
  const [program, ...args] = opener()
  const child = spawn(program, [...args, url], { detached: true, stdio: 'ignore' })
  const [code] = await Promise.race([once(child, 'exit'), delay(FAILS_WITHIN_MS, [0], { ref: false })])
  child.unref()
  if (code !== 0) throw new Error(`${program} failed`)
}
