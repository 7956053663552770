import * as z from 'zod'
import { wordsOf } from '../history/search/words.ts'
import { WorkspaceSearch } from '../history/search/workspace-search.ts'
import { isoTime } from './reply.ts'
import { scopeOf, type Tool } from './tool.ts'

const NO_WORDS = 'The query has no word to search for. Punctuation and symbols are not searched.'

const input = z.object({
  query: z.string().min(1).max(500).describe('A few distinctive words, in any language'),
  limit: z.int().min(1).max(20).default(10).describe('How many sessions to return'),
})

export function searchSessions(): Tool<typeof input> {
  const search = new WorkspaceSearch()
  return {
    name: 'search_sessions',
    title: 'Search sibling sessions',
    description:
      'Ranked full-text search, with snippets, of what the user and the assistant said in the other coding-agent sessions of your workspace. Use it before asking the user something that they may have settled there.',
    input,
    async answer({ query, limit }, caller) {
      const words = wordsOf(query)
      if (words.length === 0) throw new Error(NO_WORDS)
      const found = await search.search(await scopeOf(caller), words, limit)
      return {
        sessions: found.hits.map(({ session, title, matches, snippets }) => ({
          id: session.id,
          agent: session.agent.id,
          title,
          matches,
          snippets: snippets.map((snippet) => ({ ...snippet, at: isoTime(snippet.at) })),
        })),
        total: found.matchingSessions,
        sessionsLeftOut: found.sessionsLeftOut || undefined,
        sessionsDamaged: found.sessionsDamaged || undefined,
      }
    },
  }
}
