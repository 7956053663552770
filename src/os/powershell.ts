import { win32 } from 'node:path'
import type { Run } from './run.ts'

/** Runs a script of Beckon's own in the PowerShell that comes with Windows. Any error fails the whole run. */
export function runPowerShell(run: Run, script: string): Promise<string | undefined> {
  // By its full path, since Windows would look in the current folder first.
  const program = win32.join(
    process.env.SystemRoot ?? 'C:\\Windows',
    'System32/WindowsPowerShell/v1.0/powershell.exe',
  )
  const prelude =
    "$ErrorActionPreference = 'Stop'; [Console]::OutputEncoding = [Text.UTF8Encoding]::new($false)"
  return run(program, ['-NoProfile', '-NonInteractive', '-Command', `${prelude}; ${script}`])
}
