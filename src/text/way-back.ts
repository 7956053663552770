import type { Owner } from '../engine/events/presence.ts'
import { goWords } from './go.ts'
import type { Language } from './language.ts'
import { excerpt } from './visible.ts'

const PART_LIMIT = 120

/** All that is known of where a session is. */
export interface WayBack {
  owner: Owner
  host?: string
  address?: { pid: number; tty?: string; pane?: { program: string; address: string; isShown: boolean } }
  /** The page or app that shows the session. */
  link?: string
  /** The command that resumes a session that has ended. */
  resumeLine?: string
}

function whereItIs({ owner, host, address, link }: WayBack, language: Language): string {
  const words = goWords(language).where
  const text = (part: string) => excerpt(part, PART_LIMIT)
  if (host) return words.host(text(host))
  if (link) return words.link(text(link))
  if (address?.pane) return words.pane(address.pane.program, text(address.pane.address))
  if (address?.tty) return words.terminal(text(address.tty), address.pid)
  return address ? words.process(address.pid) : words[owner]
}

/** One or two sentences. The resume line, if there is one, is to be shown after them. */
export function describeWayBack(way: WayBack, language: Language): string {
  const { resume, resumeIfEnded } = goWords(language)
  const offer = way.resumeLine && (way.owner === 'gone' ? resume : resumeIfEnded)
  return [whereItIs(way, language), offer].filter(Boolean).join(' ')
}
