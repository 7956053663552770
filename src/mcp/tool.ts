import type { z } from 'zod'
import { siblingsOf, workspaceOf } from '../history/workspace.ts'
import type { FoundSession } from '../sessions/session-finder.ts'
import type { Caller } from './caller.ts'

/** Its words are for a model, so they are in English whatever the user's language. */
export interface Tool<Input extends z.ZodObject> {
  name: string
  title: string
  description: string
  input: Input
  /** The message of what it throws goes to the model without the notice, so it must quote no log. */
  answer(input: z.output<Input>, caller: Caller): Promise<object>
}

/** All that the session tools may see. No argument has a part in it. */
export function scopeOf({ session, finder }: Caller): Promise<FoundSession[]> {
  if (workspaceOf(session) === undefined)
    throw new Error('The log of the calling session names no workspace, so Beckon can show no other session.')
  return siblingsOf(session, finder)
}
