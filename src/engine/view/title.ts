import type { Thread } from '../state/thread.ts'
import { maskedExcerpt } from './evidence.ts'

const TITLE_LENGTH = 80

/** The first line of a text, shortened and masked. */
export const asTitle = (text: string): string =>
  maskedExcerpt(text.trim().split('\n', 1)[0] ?? '', TITLE_LENGTH)

const known = new WeakMap<object, { raw: string; shown: string }>()

/** What every command calls a session: its own title, else the start of its first prompt. */
export function titleOf(main: Pick<Thread, 'facts' | 'firstPrompt'>): string {
  const raw = main.facts.title || main.firstPrompt || ''
  if (known.get(main)?.raw !== raw) known.set(main, { raw, shown: asTitle(raw) })
  return known.get(main)?.shown ?? ''
}
