import { isDeepStrictEqual } from 'node:util'
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'
import type { z } from 'zod'
import { version } from '../../package.json'
import type { AgentRoot } from '../agents/agent.ts'
import { asRow } from '../agents/shared/fields.ts'
import type { Settings } from '../store/settings-schema.ts'
import { Callers } from './caller.ts'
import { listSessions } from './list-sessions.ts'
import { readSession } from './read-session.ts'
import { reply } from './reply.ts'
import { runtimeHealth } from './runtime-health.ts'
import { searchSessions } from './search-sessions.ts'
import type { Tool } from './tool.ts'

/** Some agents run a tool without asking only if it is marked as read-only. */
const annotations = { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false }

export function createServer(settings: Settings, roots: readonly AgentRoot[]): McpServer {
  const server = new McpServer({ name: 'beckon', title: 'Beckon', version })
  const callers = new Callers(roots)
  const tools: Tool<z.ZodObject>[] = [
    runtimeHealth(settings),
    listSessions(settings),
    readSession,
    searchSessions(),
  ]
  for (const { name, title, description, input, answer } of tools) {
    // The SDK turns what a handler throws into an error result for the model.
    server.registerTool(
      name,
      { title, description, inputSchema: input, annotations },
      async (args, { _meta }) => {
        const caller = await callers.identify({
          client: server.server.getClientVersion()?.name,
          meta: asRow(_meta),
          tool: name,
          hasArguments: (logged) => isDeepStrictEqual(input.safeParse(asRow(logged)).data, args),
        })
        return reply(await answer(args, caller))
      },
    )
  }
  return server
}
