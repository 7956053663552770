import { runPowerShell } from '../powershell.ts'
import type { Run } from '../run.ts'
import type { ProcessInfo, ProcessTable } from './table.ts'

/** A FILETIME counts 100 ns from the year 1601. */
const FILETIME = /^1\d{17}$/
const MS_FROM_1601_TO_1970 = 11_644_473_600_000
/** Rows end in `;` and hold no space, so it does no harm if PowerShell wraps its lines. */
const ROW = /(\d+),(\d+),(1\d{17}),([^;]*);/g
/**
 * Uses only types that Constrained Language mode allows (about_Language_Modes).
 * Surrogates are replaced because EscapeDataString throws for a lone one.
 */
const PRINT_ROW =
  "'{0},{1},{2},{3};' -f $_.ProcessId, $_.ParentProcessId, $_.CreationDate.ToFileTimeUtc(), [uri]::EscapeDataString(($_.CommandLine -replace '\\p{Cs}', '?'))"

export function windowsProcesses(run: Run): ProcessTable {
  return {
    trustMs: 600_000,
    async list(pids) {
      const filter = pids ? `-Filter '${pids.map((pid) => `ProcessId=${pid}`).join(' OR ')}'` : ''
      const script = `Get-CimInstance Win32_Process ${filter} | Where-Object CreationDate | ForEach-Object { ${PRINT_ROW} }`
      const output = await runPowerShell(run, script)
      return output === undefined ? undefined : [...output.replace(/\s/g, '').matchAll(ROW)].map(toProcess)
    },
    withDescendants: async () => undefined,
    // CIM keeps microseconds only, so the last digit is lost.
    isSameStart: (noted, start) =>
      FILETIME.test(noted) ? noted.slice(0, -1) === start.slice(0, -1) : undefined,
    // Both lie in the other process's memory.
    cwd: async () => undefined,
    variables: async () => undefined,
  }
}

function toProcess([, pid, parentPid, start = '', commandLine = '']: RegExpExecArray): ProcessInfo {
  return {
    pid: Number(pid),
    parentPid: Number(parentPid),
    start,
    startedAt: Number(start.slice(0, -4)) - MS_FROM_1601_TO_1970,
    command: (decodeURIComponent(commandLine).match(/(?:"[^"]*"|[^\s"])+/g) ?? []).map((word) =>
      word.replaceAll('"', ''),
    ),
  }
}
