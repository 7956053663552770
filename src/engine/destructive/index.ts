import type { ForeignCall, ShellCommand, ToolCall } from '../events/events.ts'
import type { Scope } from './call.ts'
import { movedTo } from './paths.ts'
import type { PowerShellParser } from './powershell-parser.ts'
import { type CheckResult, Search } from './search.ts'
import { runsOfTool } from './tools/arguments.ts'
import { destructiveToolName } from './tools/names.ts'

export type { CheckResult, PowerShellParser }

const NAMES_POWERSHELL = /powershell|pwsh/i

const commandMayNeedPowerShell = ({ text, dialect }: ShellCommand): boolean =>
  dialect === 'powershell' || NAMES_POWERSHELL.test(text)

const toolMayNeedPowerShell = (call: ForeignCall): boolean =>
  runsOfTool(call).some(({ source }) => NAMES_POWERSHELL.test(source))

type Checked = Pick<ToolCall, 'commands' | 'foreignCalls' | 'isPartlyRead'>

/** Whether checking this call may need the PowerShell parser, which is costly to load. */
export const mayNeedPowerShell = ({ commands = [], foreignCalls = [] }: Checked): boolean =>
  commands.some(commandMayNeedPowerShell) || foreignCalls.some(toolMayNeedPowerShell)

/** Looks for the first thing in a call that could destroy data. */
export function checkCall(
  { commands = [], foreignCalls = [], isPartlyRead }: Checked,
  { workspace, powershell }: { workspace?: string; powershell?: PowerShellParser },
): CheckResult {
  const scopeIn = (cwd?: string): Scope =>
    movedTo(movedTo({ workspace, variables: new Map() }, workspace), cwd)
  const search = new Search(powershell)
  if (isPartlyRead) search.budget.skip()
  try {
    for (const { text, dialect, cwd } of commands) {
      const saved = text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n')
      search.meet({ language: dialect, text: saved, scope: scopeIn(cwd) }, '')
    }
    for (const call of foreignCalls) {
      search.part ??= destructiveToolName(call)
      for (const { run, source } of runsOfTool(call)) search.meet({ ...run, scope: scopeIn() }, source)
    }
  } catch {
    // A parser has reached a limit of its own.
    search.budget.skip()
  }
  return search.result
}
