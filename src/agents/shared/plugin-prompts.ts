import { probePid } from '../../os/processes.ts'
import { openPromptsFolder, readPromptReports } from '../../store/open-prompts.ts'
import { beckonPaths } from '../../store/paths.ts'
import type { PresenceOptions, PresenceSource } from '../agent.ts'

/**
 * Adds what Beckon's plug-in reports to an agent's presence.
 * `settlesAfterMs`: the agent answers some prompts by itself, within this time.
 */
export function withPluginPrompts(
  source: PresenceSource,
  { root, sources }: PresenceOptions,
  agentId: string,
  settlesAfterMs = 0,
): PresenceSource {
  if (!root.local || sources !== 'all') return source
  const folder = openPromptsFolder(beckonPaths().data, agentId)
  return {
    ...source,
    watchFolders: [...(source.watchFolders ?? []), folder],
    async read(logs, now) {
      const report = await source.read(logs, now)
      const sessions = new Map(report.sessions)
      const ids = logs.map(({ id }) => id)
      for (const [id, { pid, at, prompts }] of readPromptReports(folder, ids)) {
        const lastEventAt = logs.find((log) => log.id === id)?.lastEventAt ?? 0
        // The session has gone on in another process, which may not have the plug-in.
        if (lastEventAt > at && probePid(pid) === 'unused') continue
        const activity = { kind: 'prompts', since: at, prompts, settlesAfterMs } as const
        sessions.set(id, { owner: 'unknown', ...sessions.get(id), activity })
      }
      return { ...report, sessions }
    },
  }
}
