import { plainProse } from './prose.ts'
import type { SessionView } from './snapshot.ts'

const CAPTION_LENGTH = 24
const ID_LENGTH = 4

/** The last part of a path, which may be another system's. */
export const folderName = (path: string): string => path.split(/[\\/]/).findLast(Boolean) ?? path

/** What the session works on now. */
export const captionOf = ({ task, title }: Pick<SessionView, 'task' | 'title'>): string =>
  plainProse(task ?? title)

export function quotedCaption(session: SessionView): string | undefined {
  const caption = captionOf(session)
  const start = [...caption].slice(0, CAPTION_LENGTH).join('')
  if (start === caption) return caption ? `“${caption}”` : undefined
  return `“${start.replace(/(?<=.{12}) \S*$/, '')}…”`
}

/** What can set sessions on one branch apart, most telling first. The one in the project's own folder needs nothing. */
const TRAITS: ((session: SessionView) => string | undefined)[] = [
  ({ cwd, project }) => (folderName(cwd) === project ? '' : folderName(cwd)),
  ({ agentName }) => agentName,
  quotedCaption,
  // Some ids start with the time, so their ends differ most.
  ({ id }) => id.slice(-ID_LENGTH),
  ({ id }) => id,
]

export const isClosed = ({ state, owner }: SessionView): boolean => state === 'idle' && owner !== 'alive'

function splitBy(sessions: readonly SessionView[], keyOf: (session: SessionView) => string | undefined) {
  const groups = new Map<string | undefined, SessionView[]>()
  for (const session of sessions) {
    const key = keyOf(session)
    if (!groups.get(key)?.push(session)) groups.set(key, [session])
  }
  return groups
}

/** Closed sessions are listed apart, so they lengthen no open session's name. */
const plainName = (session: SessionView): string =>
  JSON.stringify([session.project, session.branch, session.host, isClosed(session)])

/** Where sessions would have the same name, gives each as its `qualifier` the first trait that it alone has. */
export function tellApart(sessions: readonly SessionView[]): SessionView[] {
  const qualifiers = new Map<SessionView, string>()
  for (const namesakes of splitBy(sessions, plainName).values()) {
    for (const traitOf of namesakes.length > 1 ? TRAITS : []) {
      if (namesakes.every((session) => qualifiers.has(session))) break
      for (const [trait, [only, another]] of splitBy(namesakes, traitOf))
        if (trait !== undefined && only && !another && !qualifiers.has(only)) qualifiers.set(only, trait)
    }
  }
  return sessions.map((session) => ({ ...session, qualifier: qualifiers.get(session) || undefined }))
}
