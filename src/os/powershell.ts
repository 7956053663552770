import { win32 } from 'node:path'
import type { Run } from './run.ts'

/**
 * Runs a script of Beckon's own in the PowerShell that comes with Windows. Any error fails the whole run.
 * The script must print ASCII only: under AppLocker or WDAC, PowerShell may not switch its output to UTF-8.
 */
export function runPowerShell(run: Run, script: string): Promise<string | undefined> {
  // By its full path, since Windows would look in the current folder first.
  const program = win32.join(
    process.env.SystemRoot ?? 'C:\\Windows',
    'System32/WindowsPowerShell/v1.0/powershell.exe',
  )
  return run(program, [
    '-NoProfile',
    '-NonInteractive',
    '-Command',
    `$ErrorActionPreference = 'Stop'; ${script}`,
  ])
}
