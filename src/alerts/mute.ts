import type { SessionView } from '../engine/snapshot.ts'

type Project = Pick<SessionView, 'cwd' | 'host'>

const normalise = (path: string) => path.replaceAll('\\', '/').replace(/\/+$/, '')

/** How `mutedProjects` names this session's project. */
export const muteEntry = ({ cwd, host }: Project): string => (host ? `${host}:${cwd}` : cwd)

/** An entry is a folder, which covers the folders in it, or a project's bare name. */
export function mutes(entry: string, project: Project): boolean {
  const folder = normalise(entry)
  if (folder === normalise(project.cwd).split('/').at(-1)) return true
  const path = normalise(muteEntry(project))
  // A session in the root folder must not mute everything with it.
  return path === folder || (folder !== '' && path.startsWith(`${folder}/`))
}

export const isMuted = (project: Project, mutedProjects: readonly string[]): boolean =>
  mutedProjects.some((entry) => mutes(entry, project))

/** The list with this project muted, or without every entry that mutes it. */
export function withMute(mutedProjects: readonly string[], project: Project, muted: boolean): string[] {
  if (!muted) return mutedProjects.filter((entry) => !mutes(entry, project))
  return isMuted(project, mutedProjects) ? [...mutedProjects] : [...mutedProjects, muteEntry(project)]
}
