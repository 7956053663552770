import { forEachChild, parse, type SyntaxNode } from 'unbash'
import type { ShellCommand } from '../events.ts'
import type { PowerShellParser } from './powershell-parser.ts'

export type { PowerShellParser }

/** Whether checking this command may need the PowerShell parser, which is costly to load. */
export const mayNeedPowerShell = ({ text, dialect }: ShellCommand): boolean =>
  dialect === 'powershell' || /powershell|pwsh/i.test(text)

const DESTRUCTIVE = /^(?:rm -\w*r|git (?:reset --hard|clean -\w*f|push (?:-f|--force)))/

/** The first destructive simple command in `command`, as it was written. */
export function findDestructive(
  command: ShellCommand,
  _context: { workspace?: string; powershell?: PowerShellParser },
): { part: string } | undefined {
  const parts: string[] = []
  const visit = (node: SyntaxNode): void => {
    if (node.type === 'Command') parts.push(command.text.slice(node.pos, node.end))
    forEachChild(node, visit)
  }
  visit(parse(command.text))
  const part = parts.find((text) => DESTRUCTIVE.test(text))
  return part === undefined ? undefined : { part }
}
