import type { Presence } from '../../engine/events/presence.ts'
import { isPid, probePid } from '../../os/processes/table.ts'
import { namesIn } from '../../store/hook-files.ts'
import { type HookReport, readHookReport, reportName } from '../../store/hook-reports.ts'
import { openPromptsFolder } from '../../store/open-prompts.ts'
import { beckonPaths } from '../../store/paths.ts'
import type { PresenceOptions, PresenceSource } from '../agent.ts'

function withReport(presence: Presence, { pid: hookParent, ...activity }: HookReport): Presence {
  // Where several of the agent's processes share a folder, the one that ran the hook is this session's.
  const isOwner = presence.owner === 'alive' && isPid(hookParent) && probePid(hookParent) === 'own'
  const pid = presence.pid ?? (isOwner ? hookParent : undefined)
  const hidesCommands = pid === undefined || presence.hidesCommands || process.platform === 'win32'
  return { ...presence, pid, activity: { ...activity, hidesCommands } }
}

/** Adds what `beckon hook` was last told to an agent's presence. A report holds until the session's logs go on. */
export function withHookReports(source: PresenceSource, { root, sources }: PresenceOptions): PresenceSource {
  if (!root.local || sources !== 'all') return source
  const folder = openPromptsFolder(beckonPaths().data, root.agent.id)
  return {
    ...source,
    watchFolders: [...(source.watchFolders ?? []), folder],
    async read(logs, now) {
      const found = await source.read(logs, now)
      const sessions = new Map(found.sessions)
      const names = new Set(namesIn(folder))
      for (const { id } of logs.filter(
        (log) => log.parentId === undefined && names.has(reportName(log.id)),
      )) {
        const report = readHookReport(folder, id)
        const family = logs.filter((log) => log.id === id || log.parentId === id)
        if (report && family.every(({ lastEventAt }) => lastEventAt <= report.since))
          sessions.set(id, withReport(sessions.get(id) ?? { owner: 'unknown' }, report))
      }
      return { ...found, sessions }
    },
  }
}
