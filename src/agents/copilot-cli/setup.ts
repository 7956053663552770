import { join } from 'node:path'
import type { AgentSetup } from '../../setup/agent-setup.ts'
import { mcpServersFile } from '../../setup/server-file.ts'

/** It needs no hook, because its log shows every approval. */
export const setup: AgentSetup = {
  files: (home) => [mcpServersFile(join(home, 'mcp-config.json'), { type: 'local', tools: ['*'] })],
}
