import { homedir } from 'node:os'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import {
  type AgentSetup,
  SERVER_NAME,
  type SettingsFile,
  serverEntry,
  serverPaths,
} from '../../setup/agent-setup.ts'
import { hooksFile } from '../../setup/hooks-file.ts'
import { removeValue, setValue, valueAt } from '../../setup/json-edits.ts'
import { claudeCode } from './index.ts'

const SERVER = ['mcpServers', SERVER_NAME]

const serverFile = (home: string): SettingsFile => ({
  // It lies beside the usual home, but inside one that was chosen.
  path: join(process.env.CLAUDE_CONFIG_DIR ? home : homedir(), '.claude.json'),
  part: 'server',
  blank: '{}\n',
  add(text, launch) {
    const earlier = valueAt(text, SERVER)
    const entry = { type: 'stdio', ...serverEntry(launch, earlier) }
    return isDeepStrictEqual(earlier, entry) ? text : setValue(text, SERVER, entry)
  },
  remove: (text) => removeValue(text, SERVER),
  registered: (text) => serverPaths(valueAt(text, SERVER)),
})

export const setup: AgentSetup = {
  files: (home) => [
    serverFile(home),
    hooksFile({
      path: join(home, 'settings.json'),
      agentId: claudeCode.id,
      events: ['PermissionRequest', 'PostToolUse', 'PostToolUseFailure', 'UserPromptSubmit'],
      // Otherwise the shell depends on whether Git Bash is installed.
      onWindows: { shell: 'powershell' },
    }),
  ],
}
