const SHORT_ID_LENGTH = 8

/** Some agents start every id with the same word, as in `session-1d65`, which the user may leave out. */
const withoutCommonStart = (id: string): string => id.replace(/^[a-z]+[-_](?=\w)/, '')

export const idStartsWith = (id: string, start: string): boolean =>
  id.startsWith(start) || withoutCommonStart(id).startsWith(start)

/** The start of an id, as long as it takes to fit none of the other sessions. */
export function shortId(id: string, sessions: readonly { id: string }[]): string {
  const characters = [...withoutCommonStart(id)]
  for (let length = Math.min(SHORT_ID_LENGTH, characters.length); length <= characters.length; length++) {
    const start = characters.slice(0, length).join('')
    if (sessions.every((other) => other.id === id || !idStartsWith(other.id, start))) return start
  }
  return id
}
