import { join } from 'node:path'
import type { Layout } from '../../sessions/stores/files/layout.ts'

/** The `type` of a spool's first row. */
export const HEADER_TYPE = 'beckon-emit'
export const VERSION = 1

/** `sessions/<id>.jsonl` holds a session's lines, and `sessions/<id>.owner` names its process. */
export const layout: Layout = {
  folder: 'sessions',
  classifyFolder: () => undefined,
  classifyFile: ([name = '', ...deeper]) =>
    deeper.length === 0 && name.endsWith('.jsonl') ? { name, generation: 0 } : undefined,
}

export const spoolFile = (home: string, session: string): string =>
  join(home, layout.folder, `${session}.jsonl`)

export const ownerFileOf = (spool: string): string => spool.replace(/\.jsonl$/, '.owner')
