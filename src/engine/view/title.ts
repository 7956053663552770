import { RecentMap } from '../../util/recent-map.ts'
import type { Thread } from '../state/thread.ts'
import { maskedExcerpt } from './evidence.ts'

const TITLE_LENGTH = 80
const TITLES_KEPT = 200

/** The first line of a text, shortened and masked. */
export const asTitle = (text: string): string =>
  maskedExcerpt(text.trim().split('\n', 1)[0] ?? '', TITLE_LENGTH)

/** Masking is too slow to repeat for every snapshot. */
const known = new RecentMap<string, string>(TITLES_KEPT)

function shown(raw: string): string {
  const title = known.get(raw) ?? asTitle(raw)
  known.set(raw, title)
  return title
}

/** The session's own title, else the start of its first prompt. */
export const titleOf = (main: Pick<Thread, 'facts' | 'firstPrompt'>): string =>
  shown(main.facts.title || main.firstPrompt || '')

export const taskOf = ({ laterTask }: Thread): string | undefined => laterTask && shown(laterTask)
