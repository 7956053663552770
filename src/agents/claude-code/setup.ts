import { homedir } from 'node:os'
import { join } from 'node:path'
import type { AgentSetup } from '../../setup/agent-setup.ts'
import { hooksFile } from '../../setup/hooks-file.ts'
import { mcpServersFile } from '../../setup/server-file.ts'
import { claudeCode } from './index.ts'

export const setup: AgentSetup = {
  files: (home) => [
    // It lies beside the usual home, but inside one that was chosen.
    mcpServersFile(join(process.env.CLAUDE_CONFIG_DIR ? home : homedir(), '.claude.json'), { type: 'stdio' }),
    hooksFile({
      path: join(home, 'settings.json'),
      agentId: claudeCode.id,
      events: ['PermissionRequest', 'PostToolUse', 'PostToolUseFailure', 'UserPromptSubmit'],
      // Otherwise the shell depends on whether Git Bash is installed.
      onWindows: { shell: 'powershell' },
      // "Exec form" in code.claude.com/docs/en/hooks.
      takesArguments: true,
    }),
  ],
}
