import { resolve } from 'node:path'
import { folderName, isClosed } from '../engine/view/names.ts'
import { idStartsWith, shortId } from '../engine/view/session-id.ts'
import type { SessionView } from '../engine/view/snapshot.ts'
import { goWords } from '../text/go.ts'
import type { Language } from '../text/language.ts'
import { type Named, projectName, sessionName } from '../text/session-name.ts'
import { visible } from '../text/visible.ts'
import { Refusal } from './refusal.ts'

const CANDIDATES_SHOWN = 12

type Candidate = Named & { id: string }

/** Its project, folder, branch, `project/branch`, or the name that Beckon shows. */
export function isCalled(session: Named, name: string): boolean {
  const { project, branch, cwd } = session
  const projects = [project, projectName(session)]
  const withBranch = branch ? projects.flatMap((each) => [`${each}/${branch}`, `${each} · ${branch}`]) : []
  return [...projects, ...withBranch, folderName(cwd), branch, sessionName(session)].includes(name)
}

export function refuseAsAmbiguous(
  name: string,
  candidates: readonly Candidate[],
  all: readonly Candidate[],
  language: Language,
): never {
  const list = candidates
    .slice(0, CANDIDATES_SHOWN)
    .map((session) => `${visible(shortId(session.id, all))} (${sessionName(session)})`)
  if (candidates.length > list.length) list.push('…')
  throw new Refusal(goWords(language).ambiguous(visible(name), candidates.length, list.join(', ')))
}

/**
 * The listed session that has this id, short id or name. Open sessions go before closed ones.
 * It refuses a name that fits several, and gives undefined for one that is at most the start of an id.
 */
export function sessionCalled(
  name: string,
  sessions: readonly SessionView[],
  language: Language,
): SessionView | undefined {
  const withId = sessions.filter(({ id }) => id === name || shortId(id, sessions) === name)
  const called = sessions.filter((session) => isCalled(session, name))
  const open = called.filter((session) => !isClosed(session))
  const byName = open.length > 0 ? open : called
  const candidates = withId.length > 0 ? withId : byName
  return candidates.length > 1 ? refuseAsAmbiguous(name, candidates, sessions, language) : candidates[0]
}

/** The one listed session that a `SESSION` argument stands for, which may also be the start of its id or its log. */
export function chooseSession(
  name: string,
  sessions: readonly SessionView[],
  language: Language,
): SessionView {
  const called = sessionCalled(name, sessions, language)
  if (called) return called
  const candidates = sessions.filter(
    ({ id, files }) => name !== '' && (idStartsWith(id, name) || files.includes(resolve(name))),
  )
  const [session] = candidates
  if (!session) throw new Refusal(goWords(language).noSuchSession(visible(name)))
  return candidates.length > 1 ? refuseAsAmbiguous(name, candidates, sessions, language) : session
}
