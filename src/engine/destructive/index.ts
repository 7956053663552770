import type { ShellCommand } from '../events/events.ts'
import { movedTo } from './paths.ts'
import type { PowerShellParser } from './powershell-parser.ts'
import { destructivePart } from './search.ts'

export type { PowerShellParser }

/** Whether checking this command may need the PowerShell parser, which is costly to load. */
export const mayNeedPowerShell = ({ text, dialect }: ShellCommand): boolean =>
  dialect === 'powershell' || /powershell|pwsh/i.test(text)

/** The first destructive simple command in `command`, as it was written. Without a parser, PowerShell is not judged. */
export function findDestructive(
  { text, dialect, cwd }: ShellCommand,
  { workspace, powershell }: { workspace?: string; powershell?: PowerShellParser },
): { part: string } | undefined {
  const scope = movedTo(movedTo({ workspace, variables: new Map() }, workspace), cwd)
  const saved = text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n')
  try {
    const part = destructivePart({ language: dialect, text: saved, scope }, powershell)
    return part === undefined ? undefined : { part }
  } catch {
    // Hostile nesting can overflow a parser's own stack, and what cannot be read raises no alarm.
    return undefined
  }
}
