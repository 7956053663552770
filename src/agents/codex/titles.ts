import { join } from 'node:path'
import type { SideFacts } from '../../sessions/store.ts'
import { factsFromIndex } from '../shared/side-index.ts'

/** All the threads of a home are named in one file. */
export const titleBesideLog = (home: string): SideFacts =>
  factsFromIndex(join(home, 'session_index.jsonl'), ({ id, thread_name: title }) =>
    typeof id === 'string' && typeof title === 'string' && title.trim() ? [id, { title }] : undefined,
  )
