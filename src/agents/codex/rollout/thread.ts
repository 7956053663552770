import type { DecoderOptions } from '../../agent.ts'
import type { Send } from '../../shared/open-calls.ts'
import type { CallContext } from './call-shapes.ts'
import { Calls } from './calls.ts'
import { Replies } from './replies.ts'
import { Subagents } from './subagents.ts'
import { Turns } from './turns.ts'

/** All that is remembered between the rows of one rollout. */
export interface Thread {
  send: Send
  context: CallContext
  calls: Calls
  replies: Replies
  turns: Turns
  subagents: Subagents
  /** How many web searches came without an id. */
  searches: number
}

export function createThread(send: Send, rowTime: () => number, { shellTools }: DecoderOptions): Thread {
  const calls = new Calls(send, rowTime)
  const replies = new Replies(send)
  return {
    send,
    context: { dialect: 'bash', asksUser: true, shellTools },
    calls,
    replies,
    turns: new Turns(send, calls, replies, rowTime),
    subagents: new Subagents(send),
    searches: 0,
  }
}
