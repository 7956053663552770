import * as z from 'zod'
import type { AgentRoot } from '../agents/agent.ts'
import { maskSecrets } from '../engine/view/secrets.ts'
import type { Reason, SessionView } from '../engine/view/snapshot.ts'
import { type Heading, readHeading } from '../history/heading.ts'
import { readStatus } from '../monitor/status.ts'
import { agentRoots } from '../sessions/roots.ts'
import { type FoundSession, keyOf } from '../sessions/session-finder.ts'
import { beckonPaths } from '../store/paths.ts'
import { askMonitor, watchesRoots } from '../store/published-state.ts'
import type { Settings } from '../store/settings-schema.ts'
import { isoTime } from './reply.ts'
import { scopeOf, type Tool } from './tool.ts'

const TURN_IS_OVER: ReadonlySet<Reason> = new Set(['handed-back', 'turn-failed', 'died'])

function verdictOf(view: SessionView | undefined) {
  // The monitor leaves out a session that has long been quiet and that no process has loaded.
  if (!view) return { live: false, verdict: 'idle', reason: 'expired' }
  const { owner, state, reason } = view
  const live = owner === 'unknown' ? state !== 'idle' && !TURN_IS_OVER.has(reason) : owner === 'alive'
  return { live, verdict: state, reason }
}

/** By key. A running monitor is asked first, since it knows of sleeps and exits that no log tells. */
async function readViews(settings: Settings, roots: AgentRoot[]): Promise<Map<string, SessionView>> {
  const { data } = beckonPaths()
  const published = await askMonitor(data, watchesRoots(agentRoots(settings, data)))
  // Without a data folder, the pass keeps what it learns in memory.
  const { sessions } = published?.snapshot ?? (await readStatus({ settings, roots }))
  return new Map(sessions.map((view) => [view.key, view]))
}

const input = z.object({
  query: z
    .string()
    .max(500)
    .optional()
    .describe('Keeps those whose id, title or cwd contains this, in any case'),
  limit: z.int().min(1).max(100).default(50).describe('How many sessions to return'),
})

export function listSessions(settings: Settings): Tool<typeof input> {
  // The finder gives the same object for a session until its log changes.
  const headings = new WeakMap<FoundSession, Heading>()

  async function describe(sessions: readonly FoundSession[]) {
    const described = []
    for (const session of sessions) {
      const heading = headings.get(session) ?? (await readHeading(session))
      headings.set(session, heading)
      const { id, cwd = '' } = session
      const { startedAt, title } = heading
      if (startedAt !== undefined) described.push({ session, id, title, cwd: maskSecrets(cwd), startedAt })
    }
    return described
  }

  return {
    name: 'list_sessions',
    title: 'List sibling sessions',
    description:
      'The other coding-agent sessions of your workspace, most recently active first, each with whether it is live and its verdict. Pass an id to read_session.',
    input,
    async answer({ query = '', limit }, caller) {
      const siblings = await scopeOf(caller)
      const wanted = query.toLowerCase()
      const matching = (await describe(siblings)).filter(({ id, title, cwd }) =>
        [id, title, cwd].some((text) => text.toLowerCase().includes(wanted)),
      )
      const shown = matching.slice(0, limit)
      const views = await readViews(settings, [...new Set(shown.map(({ session }) => session.root))])
      const sessions = shown.map(({ session, id, title, cwd, startedAt }) => ({
        id,
        agent: session.agent.id,
        title,
        cwd,
        start: isoTime(startedAt),
        ...verdictOf(views.get(keyOf(session))),
      }))
      return { sessions, total: matching.length }
    },
  }
}
