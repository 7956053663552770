import { asTitle } from '../engine/view/title.ts'
import type { FoundSession } from '../history/session-finder.ts'
import type { Settings } from '../store/settings-schema.ts'

/** The titles that an agent keeps outside its logs, masked, by session id. */
export async function titlesBesideLogs(
  sessions: readonly FoundSession[],
  settings: Settings,
): Promise<Map<string, string>> {
  const titles = new Map<string, string>()
  for (const root of new Set(sessions.map((session) => session.root))) {
    const logs = sessions
      .filter((session) => session.root === root)
      .map(({ id, file, modifiedAt }) => ({ id, file, lastEventAt: modifiedAt }))
    const presence = root.agent.openPresence({ root, settings, sources: 'files', wake() {} })
    const { facts = [] } = await presence.read(logs, Date.now()).finally(() => presence.close?.())
    for (const [id, { title }] of facts) if (title) titles.set(id, asTitle(title))
  }
  return titles
}
