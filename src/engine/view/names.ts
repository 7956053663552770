import { plainProse } from './prose.ts'
import type { SessionView } from './snapshot.ts'

const CAPTION_LENGTH = 24
const ID_LENGTH = 4

/** The last part of a path, which may be another system's. */
export const folderName = (path: string): string => path.split(/[\\/]/).findLast(Boolean) ?? path

/** What the session works on now. */
export const captionOf = ({ task, title }: Pick<SessionView, 'task' | 'title'>): string =>
  plainProse(task ?? title)

function quotedCaption(session: SessionView): string {
  const characters = [...captionOf(session)]
  const start = characters.slice(0, CAPTION_LENGTH).join('').trimEnd()
  return start && `“${start}${characters.length > CAPTION_LENGTH ? '…' : ''}”`
}

/** What can set two sessions on one branch apart, most telling first. */
const TRAITS: ((session: SessionView) => string)[] = [
  ({ cwd, project }) => (folderName(cwd) === project ? '' : folderName(cwd)),
  ({ agentName }) => agentName,
  quotedCaption,
  // Some ids start with the time, so their ends differ most.
  ({ id }) => id.slice(-ID_LENGTH),
]

export const isClosed = ({ state, owner }: SessionView): boolean => state === 'idle' && owner !== 'alive'

function splitBy<Item>(items: readonly Item[], keyOf: (item: Item) => string): Item[][] {
  const groups = new Map<string, Item[]>()
  for (const item of items) {
    const key = keyOf(item)
    if (!groups.get(key)?.push(item)) groups.set(key, [item])
  }
  return [...groups.values()]
}

/** Gives each session the `qualifiers` that set it apart from the others. `sessionName` shows them. */
export function tellApart(sessions: readonly SessionView[]): SessionView[] {
  const named = sessions.map((session) => ({ ...session, qualifiers: [] as string[] }))
  // Closed sessions are listed apart, so they lengthen no open session's name.
  let groups = splitBy(named, (session) =>
    JSON.stringify([session.project, session.branch, session.host, isClosed(session)]),
  )
  for (const traitOf of TRAITS) {
    groups = groups
      .filter((namesakes) => namesakes.length > 1)
      .flatMap((namesakes) => {
        const smaller = splitBy(namesakes, traitOf)
        if (smaller.length > 1)
          for (const session of namesakes) session.qualifiers.push(...[traitOf(session)].filter(Boolean))
        return smaller
      })
  }
  return named
}
