import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'
import { createServer } from '../../mcp/server.ts'
import { agentRoots } from '../../sessions/roots.ts'
import { openTerminal, problemLine, warn } from '../terminal.ts'

/** Only standard input keeps the process alive, so it ends once that has ended and the last call is answered. */
export async function run(): Promise<void> {
  const { settings, paths, problems, language } = openTerminal()
  for (const problem of problems) warn(problemLine(problem, language))
  await createServer(settings, agentRoots(settings, paths.data)).connect(new StdioServerTransport())
}
