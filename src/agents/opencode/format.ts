import type { SessionFormat } from '../../sessions/store.ts'
import { isDatabase } from '../../sessions/stores/sqlite/database.ts'
import { SessionCursor } from './cursor.ts'
import { EntryDecoder } from './decoder.ts'
import { splitSource } from './files.ts'
import { DatabaseStore, listSessions } from './store.ts'

export const format: SessionFormat = {
  openStore: (root, listener) => new DatabaseStore(root, listener),
  openCursor: (source, sink, from) => new SessionCursor(source, sink, from),
  createDecoder: (options) => new EntryDecoder(options),
  sourcesIn: async (path) => (isDatabase(path) ? (await listSessions(path)).map(({ file }) => file) : []),
  homeOf: (source) => splitSource(source).path,
}
