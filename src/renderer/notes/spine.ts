import { isDoubtful, type Note } from '../../engine/view/notes.ts'
import type { Language } from '../../text/language.ts'
import { describeNote, SIDECAR_WORDS } from '../../text/notes/index.ts'
import type { Entry } from '../session/entries.tsx'

const SPINE_LENGTH = 30
const LEAST_ROOM_FOR_NOTES = 10
const LATEST_NOTES = 3

function noteEntry(note: Note, language: Language): Entry {
  const words = SIDECAR_WORDS[language].note
  const { title, details } = describeNote(note, language)
  return {
    id: `note,${note.at}`,
    at: note.at,
    points: note.anchors,
    title,
    detail: details.join('\n'),
    tone: note.fork ? 'fork' : 'note',
    badge: note.fork ? words.fork : words.label,
    doubtful: isDoubtful(note),
  }
}

/** Notes come every minute or so, and must not push the prompts and approvals off the spine. The latest and the forks stay longest. */
export function withNotes(entries: Entry[], notes: readonly Note[], language: Language): Entry[] {
  const newest = notes.toReversed()
  const ranked = new Set([...newest.slice(0, LATEST_NOTES), ...newest.filter(({ fork }) => fork), ...newest])
  const room = Math.max(LEAST_ROOM_FOR_NOTES, SPINE_LENGTH - entries.length)
  const shown = [...ranked].slice(0, room).map((note) => noteEntry(note, language))
  if (shown.length === 0) return entries
  return [...shown, ...entries.slice(0, SPINE_LENGTH - shown.length)].sort((a, b) => b.at - a.at)
}
