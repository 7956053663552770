import { join } from 'node:path'
import type { AgentSetup } from '../../setup/agent-setup.ts'
import { hooksFile } from '../../setup/hooks-file.ts'
import { mcpServersFile } from '../../setup/server-file.ts'
import { geminiCli } from './index.ts'

export const setup: AgentSetup = {
  files(home) {
    const path = join(home, 'settings.json')
    return [
      mcpServersFile(path),
      hooksFile({
        path,
        agentId: geminiCli.id,
        events: ['Notification', 'AfterAgent'],
        // The timeout is in milliseconds. Without a name, the whole command is shown while it runs.
        members: { name: 'beckon', timeout: 5000 },
        // Gemini CLI takes "command not found" for a refusal, and would send the model back to work.
        mustNotFail: true,
      }),
    ]
  },
}
