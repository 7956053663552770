import { runPowerShell } from '../powershell.ts'
import type { Run } from '../run.ts'
import type { Desktop, TerminalLocation } from './terminal-location.ts'

const GA_ROOTOWNER = 3
const SW_RESTORE = 9

const declare = (library: string, signatures: string[]) =>
  signatures.map((signature) => `[DllImport("${library}.dll")] public static extern ${signature};`).join(' ')

const IMPORT_API = `Add-Type -Namespace Beckon -Name Api -MemberDefinition '${[
  declare('kernel32', [
    'bool FreeConsole()',
    'bool AttachConsole(int pid)',
    'IntPtr GetConsoleWindow()',
    'int GetCurrentThreadId()',
  ]),
  declare('user32', [
    'bool AttachThreadInput(int thread, int other, bool attach)',
    'bool BringWindowToTop(IntPtr window)',
    'IntPtr GetAncestor(IntPtr window, int kind)',
    'IntPtr GetForegroundWindow()',
    'int GetWindowThreadProcessId(IntPtr window, IntPtr pid)',
    'bool IsIconic(IntPtr window)',
    'bool IsWindowVisible(IntPtr window)',
    'bool SetForegroundWindow(IntPtr window)',
    'bool ShowWindow(IntPtr window, int how)',
  ]),
].join(' ')}'; $api = [Beckon.Api]`

/**
 * Sets `$window` to the window that shows the process's console: Windows Terminal owns a hidden console
 * window for each tab. Failing that, it is the main window of the nearest ancestor that has one.
 */
function findWindow({ chain }: TerminalLocation): string[] {
  // Explorer starts programs, but its windows are not theirs.
  const pids = chain.filter(({ command }) => !/explorer\.exe$/i.test(command[0] ?? '')).map(({ pid }) => pid)
  return [
    `$pids = @(${pids.join(',')})`,
    '[void]$api::FreeConsole(); [void]$api::AttachConsole($pids[0])',
    '$console = $api::GetConsoleWindow(); [void]$api::FreeConsole()',
    `$window = $api::GetAncestor($console, ${GA_ROOTOWNER})`,
    '$main = $pids | ForEach-Object { Get-Process -Id $_ -ErrorAction Ignore } | Where-Object { $_.MainWindowHandle -ne 0 } | Select-Object -First 1',
    'if ($main -and (-not $api::IsWindowVisible($window) -or $window -eq $console)) { $window = $main.MainWindowHandle }',
    'if (-not $api::IsWindowVisible($window)) { exit 1 }',
  ]
}

/**
 * For a background process, SetForegroundWindow only flashes the taskbar. It works while the caller shares the
 * input queue of the window in front, which is how Windows Terminal raises itself (microsoft/terminal#9137).
 */
const RAISE = [
  `if ($api::IsIconic($window)) { [void]$api::ShowWindow($window, ${SW_RESTORE}) }`,
  '$own = $api::GetCurrentThreadId()',
  '$front = $api::GetWindowThreadProcessId($api::GetForegroundWindow(), [IntPtr]::Zero)',
  '[void]$api::AttachThreadInput($own, $front, $true)',
  '[void]$api::BringWindowToTop($window)',
  '$api::SetForegroundWindow($window)',
  '[void]$api::AttachThreadInput($own, $front, $false)',
]

export function windowsDesktop(run: Run): Desktop {
  return {
    async raise(location) {
      const output = await runPowerShell(run, [IMPORT_API, ...findWindow(location), ...RAISE].join('; '))
      return output?.trim() === 'True'
    },
    hasFocus: async () => undefined,
  }
}
