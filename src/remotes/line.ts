import * as z from 'zod'
import { maskSecrets } from '../engine/view/secrets.ts'
import { type Evidence, type Reason, STATE_OF_REASON } from '../engine/view/snapshot.ts'

const TEXT_LIMIT = 2000
const PROBLEM_LIMIT = 20
const LATEST_TIME = 8.64e15

/** What a following Beckon writes to the standard input of `beckon watch --json`, to be sent its health too. */
export const GREETING = 'beckon-follower\n'

const name = z.string().min(1).max(TEXT_LIMIT)
const time = z.number().min(0).max(LATEST_TIME)
const amount = z.number().min(0)
const plain = z.string().transform((value) => value.slice(0, TEXT_LIMIT))
const text = plain.transform(maskSecrets)

/** A bad member costs only itself. */
const maybe = <Schema extends z.ZodType>(schema: Schema) => schema.optional().catch(undefined)

const failureKind = z
  .enum(['quota', 'rate-limit', 'overloaded', 'network', 'access', 'context', 'output-limit', 'other'])
  .catch('other')

/** Without `first` and `last`: they name the other machine's files, which must never be opened here. */
const evidence = z.object({
  basis: maybe(z.enum(['exact', 'inferred'])),
  call: maybe(z.object({ tool: plain, subject: text })),
  destructive: maybe(text),
  unchecked: maybe(z.enum(['too-long', 'no-parser'])),
  error: maybe(text),
  failure: maybe(z.object({ kind: failureKind, message: text })),
  count: maybe(amount),
  cycle: maybe(amount),
  restartedBy: maybe(z.enum(['continuation', 'compaction'])),
  limitMs: maybe(amount),
  reply: maybe(text),
  noReply: maybe(z.boolean()),
  turnMs: maybe(amount),
  goesOnAt: maybe(time),
  resetsAt: maybe(time),
  hasReset: maybe(z.boolean()),
  job: maybe(text),
  editor: maybe(plain),
  subagent: maybe(text),
}) satisfies z.ZodType<Evidence>

const isReason = (value: string): value is Reason => Object.hasOwn(STATE_OF_REASON, value)

export const sessionLine = z
  .object({
    at: time,
    agent: name,
    id: name,
    state: z.enum(Object.values(STATE_OF_REASON)),
    reason: z.string().refine(isReason),
    notify: z.boolean(),
    host: maybe(name),
    agentName: maybe(name),
    cwd: maybe(plain),
    project: maybe(plain),
    repository: maybe(plain),
    branch: maybe(plain),
    title: maybe(text),
    task: maybe(text),
    since: maybe(time),
    startedAt: maybe(time),
    lastEventAt: maybe(time),
    episode: maybe(name),
    cause: maybe(z.enum(['capacity', 'access', 'context', 'model', 'tool', 'task', 'process'])),
    limit: maybe(z.object({ usedPercent: amount.max(100), resetsAt: time })),
    evidence: maybe(evidence),
  })
  .refine(({ state, reason }) => STATE_OF_REASON[reason] === state)

export type SessionLine = z.output<typeof sessionLine>

const problem = z.object({
  // Those that mean that a session there may go unwatched. The rest are that machine's own business.
  code: z.enum([
    'unreadable',
    'corrupt',
    'oversized',
    'powershell-unchecked',
    'compressed-unreadable',
    'headerless',
    'unknown-format',
    'not-understood',
    'database-store',
    'root-missing',
    'settings-unreadable',
    'internal',
  ]),
  agent: maybe(name),
  path: maybe(plain),
  detail: maybe(text),
  count: maybe(amount),
})

/** Sent in answer to the greeting once every session has been listed, and again when it changes. */
export const healthLine = z.object({
  problems: z
    .array(maybe(problem))
    .transform((problems) => problems.filter((known) => known !== undefined).slice(0, PROBLEM_LIMIT)),
})
