import type { SessionView } from './snapshot.ts'

const CAPTION_LENGTH = 24
const ID_LENGTH = 4

/** The last part of a path, which may be another system's. */
export const folderName = (path: string): string => path.split(/[\\/]/).findLast(Boolean) ?? path

/** What the session works on now. */
export const captionOf = ({ task, title }: Pick<SessionView, 'task' | 'title'>): string => task ?? title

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

/** Closed sessions are listed apart, so they lengthen no open session's name. */
const areNamesakes = (a: SessionView, b: SessionView): boolean =>
  a.project === b.project && a.branch === b.branch && a.host === b.host && isClosed(a) === isClosed(b)

function qualifiersOf(session: SessionView, sessions: readonly SessionView[]): string[] {
  const qualifiers: string[] = []
  let alike = sessions.filter((other) => other !== session && areNamesakes(session, other))
  for (const traitOf of TRAITS) {
    if (alike.length === 0) break
    const trait = traitOf(session)
    const stillAlike = alike.filter((other) => traitOf(other) === trait)
    if (trait && stillAlike.length < alike.length) qualifiers.push(trait)
    alike = stillAlike
  }
  return qualifiers
}

/** Gives each session the `qualifiers` that set it apart from the others. `sessionName` shows them. */
export const tellApart = (sessions: readonly SessionView[]): SessionView[] =>
  sessions.map((session) => ({ ...session, qualifiers: qualifiersOf(session, sessions) }))
