import type { SessionView } from '../../engine/view/snapshot.ts'
import { expandTilde } from '../../store/paths.ts'

type Project = Pick<SessionView, 'cwd' | 'host'>

/** macOS may hand out a name with its accents apart from their letters, and Windows ignores case. */
function normalise(path: string): string {
  const plain = path.normalize().replaceAll('\\', '/').replace(/\/+$/, '')
  return /^[a-z]:\//i.test(plain) ? plain.toLowerCase() : plain
}

/** How `mutedProjects` names this session's project. */
export const muteEntry = ({ cwd, host }: Project): string => (host ? `${host}:${cwd}` : cwd)

/** An entry is a folder, which covers the folders in it, or a project's bare name. */
export function mutes(entry: string, project: Project): boolean {
  const folder = normalise(expandTilde(entry))
  if (folder === project.cwd.normalize().split(/[\\/]/).findLast(Boolean)) return true
  const path = normalise(muteEntry(project))
  // A session in the root folder must not mute everything with it.
  return path === folder || (folder !== '' && path.startsWith(`${folder}/`))
}

export const isMuted = (project: Project, mutedProjects: readonly string[]): boolean =>
  mutedProjects.some((entry) => mutes(entry, project))
