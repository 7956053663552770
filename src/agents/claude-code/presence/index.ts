import { join } from 'node:path'
import type { Presence } from '../../../engine/events/presence.ts'
import type { Problem } from '../../../engine/view/snapshot.ts'
import { pendingRequestsFolder } from '../../../store/hook-files.ts'
import { beckonPaths } from '../../../store/paths.ts'
import type { PresenceOptions, PresenceSource } from '../../agent.ts'
import { openProcesses } from '../../shared/processes/local.ts'
import { systemMessage } from '../../shared/unreadable.ts'
import { HandedOverCalls } from './handed-over.ts'
import { type Claim, Owners } from './owners.ts'
import { StatusFiles } from './status-files.ts'
import { WithheldCalls } from './withheld-calls.ts'

/** A killed process leaves its file, so after a resume two name the same session. */
function strongestClaims(claims: readonly Claim[]): Claim[] {
  const bySession = new Map<string, Claim>()
  for (const claim of claims.toSorted((a, b) => a.status.startedAt - b.status.startedAt)) {
    const { sessionId } = claim.status
    const isOutlived = claim.owner === 'gone' && bySession.get(sessionId)?.owner === 'alive'
    if (!isOutlived) bySession.set(sessionId, claim)
  }
  return [...bySession.values()]
}

export function openPresence(options: PresenceOptions, processes = openProcesses(options)): PresenceSource {
  const { root, settings, sources } = options
  const files = new StatusFiles(join(root.path, 'sessions'))
  const dataFolder = beckonPaths().data
  const owners = processes && new Owners(processes)
  const handedOver = sources === 'all' ? new HandedOverCalls(dataFolder, settings.shellTools) : undefined
  const withheld = new WithheldCalls(options, processes)

  function presenceOf({ status, owner, deliberateExit }: Claim): Presence {
    if (deliberateExit) return { owner, deliberateExit }
    const { sessionId, activity, asksPermission } = status
    const pid = owner === 'alive' ? status.process.pid : undefined
    return {
      owner,
      pid,
      startedAt: status.startedAt,
      activity:
        activity && asksPermission
          ? {
              ...activity,
              call: handedOver?.find(sessionId, activity.since),
              displayedCall: withheld.find(status),
            }
          : activity,
    }
  }

  return {
    watchFolders: handedOver ? [files.folder, pendingRequestsFolder(dataFolder)] : [files.folder],

    async read(_logs, now) {
      const problems: Problem[] = []
      const statuses = files.read((path, error) =>
        problems.push({ code: 'unreadable', agent: 'claude-code', path, detail: systemMessage(error) }),
      )
      const claims = strongestClaims(
        (await owners?.check(statuses, now)) ?? statuses.map((status) => ({ status, owner: 'unknown' })),
      )
      await withheld.readPanes(claims, now)
      const sessions = new Map(claims.map((claim) => [claim.status.sessionId, presenceOf(claim)]))
      handedOver?.removeAnswered(claims, now)
      return {
        sessions,
        loaded: claims.filter(({ owner }) => owner !== 'gone').map(({ status }) => status.sessionId),
        problems: [...problems, ...(processes?.problems() ?? [])],
      }
    },
  }
}
