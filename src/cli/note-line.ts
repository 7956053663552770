import { isDoubtful, type Note } from '../engine/view/notes.ts'
import type { SessionView } from '../engine/view/snapshot.ts'
import { formatClock } from '../text/format.ts'
import type { Language } from '../text/language.ts'
import { describeNote, SIDECAR_WORDS } from '../text/notes/index.ts'
import { sessionName } from '../text/session-name.ts'
import { paint } from './terminal.ts'

/** Laid out like a change of state, but with no colour, since it is no verdict. */
export function noteLine(session: SessionView, note: Note, language: Language): string {
  const { title, details } = describeNote(note, language)
  const text = [title, ...details].join(' · ')
  return [
    paint('dim', formatClock(note.at, language, { seconds: true })),
    paint('dim', `~ ${SIDECAR_WORDS[language].note.label}`),
    paint('bold', sessionName(session)),
    isDoubtful(note) ? paint('dim', text) : text,
  ].join('  ')
}
