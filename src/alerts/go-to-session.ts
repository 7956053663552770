import { basename } from 'node:path'
import { agentById } from '../agents/registry.ts'
import type { Reason, SessionView } from '../engine/view/snapshot.ts'
import { quoteForPowerShell } from '../os/powershell-quote.ts'
import { showTerminal, terminalAddress } from '../os/terminals.ts'
import type { WayBack } from '../text/way-back.ts'
import { findSessionProcess } from './session-process.ts'

const PLAIN_ID = /^[a-z\d][\w-]{0,127}$/i
const WINDOWS_PATH = /^([a-z]:[\\/]|\\\\)/i
/** A terminal acts on control characters as they are pasted, and the others make the line look like another. */
const UNSAFE_TO_PASTE = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/u
/** Where the process is unknown, only these reasons suggest that the agent has left. */
const PROBABLY_ENDED: ReadonlySet<Reason> = new Set(['closed', 'expired', 'unattended'])

export interface GoToOptions {
  /** Hands a URL to the system, and rejects if nothing opens it. */
  openLink(url: string): Promise<void>
}

/** Brings the session's pane, window, app or page before the user. False if it cannot. */
export async function goToSession(session: SessionView, { openLink }: GoToOptions): Promise<boolean> {
  const found = await findSessionProcess(session)
  if (!found) return false
  if (found.link)
    return openLink(found.link).then(
      () => true,
      () => false,
    )
  return showTerminal(found.pid, found.running, [session.title, basename(session.cwd)].filter(Boolean))
}

/** What to tell a user who could not be taken to the session. */
export async function findWayBack(session: SessionView): Promise<WayBack> {
  const { host, owner } = session
  const found = await findSessionProcess(session)
  const address = found && (await terminalAddress(found.pid, found.running))
  return { host, owner, address, link: found?.link, resumeLine: resumeLine(session) }
}

/**
 * The line that continues a session, for the user to copy; Beckon never runs it. It is for PowerShell if the
 * session's folder is a Windows one. There is none if the log's id or folder could pass for something else,
 * and none while the session may be alive: resuming it would start a second agent on it.
 */
export function resumeLine({ agent, id, cwd, owner, reason }: SessionView): string | undefined {
  if (owner === 'alive' || (owner === 'unknown' && !PROBABLY_ENDED.has(reason))) return undefined
  const command = PLAIN_ID.test(id) ? agentById(agent)?.resumeCommand?.(id).join(' ') : undefined
  if (!command || UNSAFE_TO_PASTE.test(cwd)) return undefined
  if (cwd === '') return command
  if (cwd.startsWith('/')) return `cd ${quoteForUnix(cwd)} && ${command}`
  if (WINDOWS_PATH.test(cwd)) return `cd -LiteralPath ${quoteForPowerShell(cwd)}; if ($?) { ${command} }`
  return undefined
}

/** Within single quotes fish still reads a backslash and csh a `!`, so those go outside too. */
const quoteForUnix = (text: string) =>
  /^[\w/.-]+$/.test(text) ? text : `'${text.replace(/['\\!]/g, "'\\$&'")}'`
