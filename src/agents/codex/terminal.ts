import type { SessionView } from '../../engine/view/snapshot.ts'
import { type ProcessInfo, systemProcesses } from '../../os/processes.ts'
import { paneTitle } from '../../os/terminals.ts'
import { realFolder } from '../shared/processes/find.ts'
import { CLIENT } from './presence/terminals.ts'

const ASKING = 'Action Required'
/** The spinner or `[ ! ]` that a title starts with. */
const ACTIVITY_MARK = /^(?:[\u2800-\u28ff]|\[ . \]) */

/** Codex joins the items of a title with bars, and cuts a long one short with dots. */
function namesThread(paneTitle: string, { title, id }: SessionView): boolean {
  const items = paneTitle.replace(ACTIVITY_MARK, '').split(' | ')
  return items.some((item) => {
    const start = /^(.{8,}?)(?:\.\.\.|…)$/.exec(item)?.[1]
    return [title, id].some((name) => name !== '' && (start ? name.startsWith(start) : name === item))
  })
}

/** Of the Codexes in a session's folder, the only one whose pane's title names the thread or says that it asks. */
export async function findTerminal(
  session: SessionView,
  running: readonly ProcessInfo[],
): Promise<number | undefined> {
  const clients: { pid: number; title: string }[] = []
  for (const { pid } of running.filter(({ tty, command }) => tty && CLIENT.matches(command))) {
    if ((await systemProcesses().cwd(pid)) !== realFolder(session.cwd)) continue
    clients.push({ pid, title: (await paneTitle(pid, running)) ?? '' })
  }
  const named = clients.filter(({ title }) => namesThread(title, session))
  const isAsking = ['destructive', 'approval', 'question'].includes(session.reason)
  // A title with one more item than the request and the project names another thread.
  const unnamed = clients.filter(({ title }) => title.split(' | ').length <= 2)
  const asking = (named.length > 0 ? named : unnamed).filter(
    ({ title }) => isAsking && title.includes(ASKING),
  )
  return [named, asking].find((matches) => matches.length === 1)?.[0]?.pid
}
