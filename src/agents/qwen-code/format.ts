import type { SessionFormat } from '../../sessions/store.ts'
import { jsonlFormat } from '../../sessions/stores/files/format.ts'
import type { Layout } from '../../sessions/stores/files/layout.ts'
import { asRow } from '../shared/fields.ts'
import { ChatDecoder } from './decoder.ts'
import { factsBesideLog } from './side-files.ts'

// projects/<project>/chats/<session>.jsonl
// projects/<project>/subagents/<session>/agent-<id>.jsonl
const layout: Layout = {
  folder: 'projects',
  classifyFolder([, kind, ...below]) {
    if (below.length === 0)
      return kind === undefined || kind === 'chats' || kind === 'subagents' ? 'shared' : undefined
    return kind === 'subagents' && below.length === 1 ? 'private' : undefined
  },
  classifyFile(parts) {
    const name = parts.at(-1) ?? ''
    const isLog = /^(?:chats\/[^./]+|subagents\/[^/]+\/agent-[^/]+)\.jsonl$/.test(parts.slice(1).join('/'))
    return isLog ? { name, generation: 0 } : undefined
  },
  subagentFolderOf: ([project = '', , name = '']) => [project, 'subagents', name.replace(/\.jsonl$/, '')],
}

export const format: SessionFormat = jsonlFormat({
  layout,
  recognises: (row) =>
    typeof row.sessionId === 'string' && ('systemPayload' in row || 'parts' in asRow(row.message)),
  createDecoder: (options) => new ChatDecoder(options),
  openSideFacts: (file) => factsBesideLog(file, format.homeOf(file)),
})
