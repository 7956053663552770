import { dirname, join, sep } from 'node:path'
import type { Row } from '../../../agents/agent.ts'
import type { SessionFormat } from '../../store.ts'
import { Tail } from '../../tail/tail.ts'
import { FileStore } from './file-store.ts'
import type { Layout } from './layout.ts'

/** No layout is deeper. */
const MAX_DEPTH = 6

interface JsonlOptions extends Pick<SessionFormat, 'createDecoder' | 'openSideFacts'> {
  layout: Layout
  /** Whether this row, one of a file's first, shows that the file is this agent's log and no other's. */
  recognises(row: Row): boolean
}

/** The format of an agent that appends JSON lines, plain or in zstd frames, to a file per session. */
export const jsonlFormat = ({ layout, recognises, ...own }: JsonlOptions): SessionFormat => ({
  ...own,
  openStore: (root, listener) => new FileStore(root, layout, listener),
  openCursor: (file, sink, from) => new Tail(file, sink, from),
  sourcesIn: async (path, firstRows) => (firstRows.some(recognises) ? [path] : []),

  homeOf(file) {
    const parts = file.split(sep)
    const top = parts.findLastIndex(
      (part, i) => part === layout.folder && layout.classifyFile(parts.slice(i + 1)),
    )
    return top < 0 ? undefined : parts.slice(0, top).join(sep) || sep
  },

  // A log may have been copied out of its home, so every depth is tried.
  generationOf(file) {
    for (let depth = 1; depth <= MAX_DEPTH; depth++) {
      const found = layout.classifyFile(file.split(sep).slice(-depth))
      if (found) return { ...found, name: join(dirname(file), found.name) }
    }
    return undefined
  },
})
