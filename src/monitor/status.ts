import type { AgentRoot } from '../agents/agent.ts'
import { DestructiveCheck } from '../agents/shared/parsers.ts'
import type { Snapshot } from '../engine/view/snapshot.ts'
import { listLogs } from '../sessions/discovery.ts'
import { agentRoots, rootSettingProblems } from '../sessions/roots.ts'
import { Marks } from '../store/marks.ts'
import type { Settings } from '../store/settings-schema.ts'
import { createPace } from '../util/pace.ts'
import { RootState, recentSince } from './root-state.ts'
import { SessionTable } from './session-table.ts'

export interface StatusOptions {
  settings: Settings
  roots?: AgentRoot[]
  dataFolder?: string
  /** Judge the files alone against this clock: no process, socket or mark is asked. */
  at?: number
}

const ignore = () => {}

/** One look at every recent session. */
export async function readStatus({
  settings,
  roots = agentRoots(settings),
  dataFolder,
  at,
}: StatusOptions): Promise<Snapshot> {
  const isLive = at === undefined
  const clock = () => at ?? Date.now()
  const context = { shellTools: settings.shellTools, sleeps: [], onRegroup: ignore, onLiveEvent: ignore }
  const states = roots.map(
    (root) => new RootState(root, context, { settings, sources: isLive ? 'all' : 'files', wake: ignore }),
  )
  const { logs, problems } = await listLogs(roots)
  const pace = createPace()
  const filesOf = (state: RootState, keep: (log: (typeof logs)[number]) => boolean) =>
    logs.filter((log) => log.root === state.root && keep(log)).map(({ file }) => file)

  try {
    for (const state of states) {
      const since = recentSince(clock())
      for (const file of filesOf(state, ({ modifiedAt }) => modifiedAt >= since))
        await state.follow(file).read(pace)
      await state.readPresence(clock())
      const { loaded = [] } = state.report
      const recalled = filesOf(
        state,
        ({ file }) => !state.logs.has(file) && loaded.some((part) => file.includes(part)),
      )
      for (const file of recalled) await state.follow(file).read(pace)
      if (recalled.length > 0) await state.readPresence(clock())
    }
  } finally {
    for (const { presence } of states) presence.close?.()
  }

  const now = clock()
  const marks = new Marks(isLive ? dataFolder : undefined)
  marks.reload(now)
  const check = new DestructiveCheck()
  const sessionTable = new SessionTable({
    sleeps: [],
    check,
    marks,
    knowsOwners: isLive,
    watchedSince: () => undefined,
  })
  await sessionTable.judgeAll(states, new Set(states), now)
  return {
    ...sessionTable.summary(now),
    problems: [
      ...rootSettingProblems(settings),
      ...problems,
      ...states.flatMap((state) => state.problems()),
      ...check.problems,
    ],
    folders: states.map((state) => state.describe(filesOf(state, () => true).length)),
  }
}
