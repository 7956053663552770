import { join } from 'node:path'
import type { AgentSetup } from '../../setup/agent-setup.ts'
import { pluginFile } from '../../setup/plugin-file.ts'
import { mcpServersFile } from '../../setup/server-file.ts'
import { pi } from './index.ts'
import { LISTENER } from './plugin.ts'

export const setup: AgentSetup = {
  files: (home) => [
    // Without `exposure`, only scripts can reach the tools.
    mcpServersFile(join(home, 'mcp.json'), { exposure: 'direct' }),
    pluginFile(join(home, 'extensions', 'beckon.js'), pi.id, LISTENER),
  ],
}
