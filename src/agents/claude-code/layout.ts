import type { Layout } from '../../sessions/stores/files/layout.ts'

// projects/<project>/<session>.jsonl
// projects/<project>/agent-<id>.jsonl                                       in 2.0
// projects/<project>/<session>/subagents/agent-<id>.jsonl
// projects/<project>/<session>/subagents/workflows/<run>/agent-<id>.jsonl

const SUBAGENT_LOG = /^agent-.+\.jsonl$/
const DEEPEST_FOLDER = 5

export const layout: Layout = {
  folder: 'projects',

  classifyFolder(parts) {
    if (parts.length <= 1) return 'shared'
    if (parts.length === 2) return parts[1] === 'memory' ? undefined : 'private'
    return parts[2] === 'subagents' && parts.length <= DEEPEST_FOLDER ? 'private' : undefined
  },

  classifyFile(parts) {
    const name = parts.at(-1) ?? ''
    const isLog =
      parts.length === 2 ? name.endsWith('.jsonl') : parts[2] === 'subagents' && SUBAGENT_LOG.test(name)
    return isLog ? { name, generation: 0 } : undefined
  },
}
