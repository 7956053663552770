import { runPowerShell } from '../powershell.ts'
import type { Run } from '../run.ts'
import type { Desktop, TerminalLocation } from './terminal-location.ts'

const GA_ROOTOWNER = 3
const SW_RESTORE = 9

const declare = (library: string, signatures: string[]) =>
  signatures.map((signature) => `[DllImport("${library}.dll")] public static extern ${signature};`).join(' ')

const IMPORT_API = `Add-Type -Namespace Beckon -Name Api -MemberDefinition '${[
  declare('kernel32', ['bool FreeConsole()', 'bool AttachConsole(int pid)', 'IntPtr GetConsoleWindow()']),
  declare('user32', [
    'IntPtr GetAncestor(IntPtr window, int kind)',
    'IntPtr GetForegroundWindow()',
    'int GetWindowThreadProcessId(IntPtr window, out int pid)',
    'bool IsIconic(IntPtr window)',
    'bool IsWindowVisible(IntPtr window)',
    'bool SetForegroundWindow(IntPtr window)',
    'bool ShowWindow(IntPtr window, int how)',
  ]),
].join(' ')}'; $api = [Beckon.Api]`

/**
 * Sets `$console` to the process's console window, and `$window` to what shows it: Windows Terminal owns a
 * hidden console window for each tab. Failing that, it is the main window of the nearest ancestor with one,
 * and `$byAncestor` is set.
 */
function findWindow({ chain }: TerminalLocation): string {
  // Explorer starts programs, but its windows are not theirs.
  const pids = chain.filter(({ command }) => !/explorer\.exe$/i.test(command[0] ?? '')).map(({ pid }) => pid)
  return [
    IMPORT_API,
    `$pids = @(${pids.join(',')})`,
    '[void]$api::FreeConsole(); [void]$api::AttachConsole($pids[0])',
    '$console = $api::GetConsoleWindow(); [void]$api::FreeConsole()',
    `$window = $api::GetAncestor($console, ${GA_ROOTOWNER})`,
    '$main = $pids | ForEach-Object { Get-Process -Id $_ -ErrorAction Ignore } | Where-Object { $_.MainWindowHandle -ne 0 } | Select-Object -First 1',
    '$byAncestor = $main -and (-not $api::IsWindowVisible($window) -or $window -eq $console)',
    'if ($byAncestor) { $window = $main.MainWindowHandle }',
    'if (-not $api::IsWindowVisible($window)) { exit 1 }',
  ].join('; ')
}

const RAISE = `if ($api::IsIconic($window)) { [void]$api::ShowWindow($window, ${SW_RESTORE}) }; $api::SetForegroundWindow($window)`

const PRINT_FOCUS = [
  '$front = $api::GetForegroundWindow(); $frontPid = 0',
  '[void]$api::GetWindowThreadProcessId($front, [ref]$frontPid)',
  "'{0} {1} {2} {3} {4}' -f $front, $frontPid, $console, $window, $(if ($byAncestor) { $main.Id } else { 0 })",
].join('; ')

export function windowsDesktop(run: Run): Desktop {
  return {
    raise: async (location) =>
      (await runPowerShell(run, `${findWindow(location)}; ${RAISE}`))?.trim() === 'True',
    async hasFocus(location) {
      const output = await runPowerShell(run, `${findWindow(location)}; ${PRINT_FOCUS}`)
      const [front, frontPid, console, window, ancestorPid] = output?.trim().split(' ').map(Number) ?? []
      if (!front) return undefined
      // A console window of its own has no tabs. Any other may be showing something else.
      if (front === console) return true
      return front === window || frontPid === ancestorPid ? undefined : false
    },
  }
}
