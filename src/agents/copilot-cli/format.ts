import { dirname } from 'node:path'
import type { SessionFormat } from '../../sessions/store.ts'
import { jsonlFormat } from '../../sessions/stores/files/format.ts'
import type { Layout } from '../../sessions/stores/files/layout.ts'
import { asRow } from '../shared/fields.ts'
import { EventsDecoder } from './decoder.ts'
import { factsBesideLog } from './side-files.ts'

/** `session-state/<id>/events.jsonl`, or `session-state/<id>.jsonl` in the earliest releases. */
const layout: Layout = {
  folder: 'session-state',
  classifyFolder: (parts) => (parts.length === 1 ? 'private' : undefined),
  classifyFile(parts) {
    const name = parts.at(-1) ?? ''
    const isLog = parts.length === 1 ? name.endsWith('.jsonl') : parts.length === 2 && name === 'events.jsonl'
    return isLog ? { name, generation: 0 } : undefined
  },
  currentLogNames: ['events.jsonl'],
}

export const format: SessionFormat = jsonlFormat({
  layout,
  recognises: (row) => row.type === 'session.start' && 'copilotVersion' in asRow(row.data),
  createDecoder: (options) => new EventsDecoder(options),
  openSideFacts: (file) => factsBesideLog(dirname(file), format.homeOf(file)),
})
