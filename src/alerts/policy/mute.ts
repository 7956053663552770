import type { SessionView } from '../../engine/view/snapshot.ts'
import { expandTilde } from '../../store/paths.ts'
import { ListEdit } from '../../store/settings-text.ts'
import { followLinks, namesOf } from './mute-links.ts'

type Project = Pick<SessionView, 'cwd' | 'repository' | 'host'>

/** Opens an entry that unmutes part of what the entries before it muted. */
const EXCEPT = '!'
const WILDCARDS: Record<string, string> = { '**/': '(?:.*/)?', '**': '.*', '*': '[^/]*', '?': '[^/]' }

/** macOS may hand out a name with its accents apart from their letters, and Windows ignores case. */
function normalise(path: string): string {
  const plain = path.normalize().replaceAll('\\', '/').replace(/\/+$/, '')
  return /^[a-z]:(?:\/|$)/i.test(plain) ? plain.toLowerCase() : plain
}

const patternOf = (entry: string): string => expandTilde(entry.startsWith(EXCEPT) ? entry.slice(1) : entry)

/** How `mutedProjects` names this session's project. */
const entryFor = ({ cwd, repository = cwd, host }: Project): string =>
  host ? `${host}:${repository}` : repository

/** A worktree belongs to its repository, wherever it lies. */
const foldersOf = ({ cwd, repository }: Project): string[] => (repository ? [cwd, repository] : [cwd])

const pathsOf = (project: Project): string[] =>
  foldersOf(project).flatMap((folder) => (project.host ? `${project.host}:${folder}` : namesOf(folder)))

/** A pattern is a folder, which covers the folders in it, or a project's bare name. */
function covers(pattern: string, path: string): boolean {
  const source = normalise(pattern).replace(
    /\*\*\/?|[*?.+^$|(){}[\]]/g,
    (sign) => WILDCARDS[sign] ?? `\\${sign}`,
  )
  // A session in the root folder must not mute everything with it.
  if (source === '') return normalise(path) === ''
  const name = path.normalize().split(/[\\/]/).findLast(Boolean) ?? ''
  return /[/:]/.test(normalise(pattern))
    ? new RegExp(`^${source}(?:/|$)`, 'u').test(normalise(path))
    : new RegExp(`^${source}$`, 'u').test(name)
}

/** The last entry that covers the project decides. */
export function isMuted(project: Project, mutedProjects: readonly string[]): boolean {
  const last = mutedProjects.findLast((entry) =>
    namesOf(patternOf(entry)).some((pattern) => pathsOf(project).some((path) => covers(pattern, path))),
  )
  return last !== undefined && !last.startsWith(EXCEPT)
}

/** Lets `isMuted` see through links. Where this returns a promise, the answer may be wrong until it settles. */
export function followMuteLinks(
  projects: readonly Project[],
  mutedProjects: readonly string[],
): Promise<unknown> | undefined {
  if (mutedProjects.length === 0) return undefined
  const folders = projects.flatMap((project) => (project.host ? [] : foldersOf(project)))
  return followLinks([...mutedProjects.map(patternOf), ...folders])
}

/** Mutes or unmutes one project. An entry that covers other projects too stays, and gets an exception. */
export function muteEdit(
  project: Project,
  muted: boolean,
  mutedProjects: readonly string[],
): ListEdit<string> {
  const ownPaths = pathsOf(project).map(normalise)
  const remove = (entry: unknown) =>
    typeof entry === 'string' && namesOf(patternOf(entry)).some((name) => ownPaths.includes(normalise(name)))
  const isDone =
    isMuted(
      project,
      mutedProjects.filter((entry) => !remove(entry)),
    ) === muted
  return new ListEdit({ remove, add: isDone ? undefined : (muted ? '' : EXCEPT) + entryFor(project) })
}
