import { folderName } from '../engine/view/names.ts'
import type { SessionView } from '../engine/view/snapshot.ts'
import { excerpt } from './visible.ts'

const PART_LIMIT = 60

export type Named = Pick<SessionView, 'cwd' | 'host' | 'agentName' | 'branch' | 'qualifier'> & {
  project?: string
}

/** "shop", or "shop@build-box" on another machine. */
export function projectName({ project, cwd, host, agentName }: Named): string {
  const name = excerpt(project || folderName(cwd) || agentName, PART_LIMIT)
  return host ? `${name}@${excerpt(host, PART_LIMIT)}` : name
}

/** What follows the project in a session's name. */
export const nameDetails = ({ branch, qualifier }: Named): string[] =>
  [branch, qualifier].flatMap((part) => (part ? excerpt(part, PART_LIMIT) : []))

/** What every view calls a session: "shop · fix-tax", or "shop · main · <agent>" beside another on that branch. */
export const sessionName = (session: Named): string =>
  [projectName(session), ...nameDetails(session)].join(' · ')
