import * as z from 'zod'
import { latestMessages, MESSAGE_LENGTH } from '../history/messages.ts'
import { isoTime, NOTICE, toInertJson } from './reply.ts'
import { scopeOf, type Tool } from './tool.ts'

const REPLY_LENGTH = 60_000

/** The same for an id of another workspace, the caller's own, and one that does not exist. */
const NOT_FOUND = 'No other session of this workspace has that id. list_sessions gives the ids.'

const input = z.object({
  id: z.string().min(1).max(500).describe('A session id from list_sessions or search_sessions'),
  maxMessages: z.int().min(1).default(50).describe('How many of the newest messages to return'),
  includeToolResults: z.boolean().default(false).describe('Also return what its tools printed'),
})

/** The last of these that fit in so many characters of a reply. */
function newestThatFit<Item extends object>(items: readonly Item[], room: number): Item[] {
  let used = 0
  const lastTooOld = items.findLastIndex((item) => {
    used += toInertJson(item).length + ','.length
    return used > room
  })
  return items.slice(lastTooOld + 1)
}

export const readSession: Tool<typeof input> = {
  name: 'read_session',
  title: 'Read a sibling session',
  description: `The newest user and assistant messages of another session of your workspace, oldest first. A message is cut to its head and tail at ${MESSAGE_LENGTH} characters and the reply at ${REPLY_LENGTH}; what was left out is counted.`,
  input,
  async answer({ id, ...options }, caller) {
    const siblings = await scopeOf(caller)
    const session = siblings.find((sibling) => sibling.id === id)
    if (!session) throw new Error(NOT_FOUND)
    const { messages, total, problems } = await latestMessages(session, options)
    const empty = {
      id,
      agent: session.agent.id,
      totalMessages: total,
      omittedMessages: total,
      damaged: problems.length > 0 || undefined,
      messages: [],
    }
    const shown = newestThatFit(
      messages.map((message) => ({ ...message, at: isoTime(message.at) })),
      REPLY_LENGTH - NOTICE.length - toInertJson(empty).length,
    )
    return { ...empty, omittedMessages: total - shown.length, messages: shown }
  },
}
