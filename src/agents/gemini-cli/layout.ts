import type { Layout } from '../../sessions/stores/files/layout.ts'

// tmp/<project>/chats/session-<minute>-<start of id>.jsonl      `.json` up to 0.38
// tmp/<project>/chats/<session>/<sub-agent>.jsonl

const LOG_NAME = /^(.+)\.json(l?)$/

export const layout: Layout = {
  folder: 'tmp',

  classifyFolder(parts) {
    if (parts.length === 1) return 'shared'
    if (parts[1] !== 'chats' || parts.length > 3) return undefined
    return parts.length === 2 ? 'shared' : 'private'
  },

  classifyFile(parts) {
    const [, name, hasLines] = LOG_NAME.exec(parts.at(-1) ?? '') ?? []
    const isLog = parts.length === 3 ? name?.startsWith('session-') : parts.length === 4
    // A newer release resumes a `.json` session by copying it into a `.jsonl` file beside it.
    return name && isLog && parts[1] === 'chats' ? { name, generation: hasLines ? 1 : 0 } : undefined
  },

  isOutdated: (fileName) => fileName.endsWith('.json'),
}
