import type { Row } from '../agents/agent.ts'
import { claudeCodeHook } from '../agents/claude-code/hook.ts'
import { codexHook } from '../agents/codex/hook.ts'
import { dshHook } from '../agents/dsh/hook.ts'
import type { HookDialect } from './dialect.ts'

/** The first that recognises a payload takes it. */
const DIALECTS: readonly HookDialect[] = [codexHook, dshHook, claudeCodeHook]

export const dialectOf = (payload: Row, agentId: string | undefined): HookDialect | undefined =>
  DIALECTS.find((dialect) => (agentId ? dialect.agentId === agentId : dialect.recognises(payload)))
