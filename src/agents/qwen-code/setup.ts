import { join } from 'node:path'
import type { AgentSetup } from '../../setup/agent-setup.ts'
import { hooksFile } from '../../setup/hooks-file.ts'
import { mcpServersFile } from '../../setup/server-file.ts'
import { qwenCode } from './index.ts'
import { settingsFolder } from './side-files.ts'

export const setup: AgentSetup = {
  files(home) {
    const path = join(process.env.QWEN_RUNTIME_DIR ? settingsFolder() : home, 'settings.json')
    return [
      mcpServersFile(path),
      hooksFile({
        path,
        agentId: qwenCode.id,
        events: ['PermissionRequest', 'PreToolUse', 'Notification'],
        // The first two can refuse a call by their exit code.
        mustNotFail: true,
        onWindows: { shell: 'powershell' },
      }),
    ]
  },
}
