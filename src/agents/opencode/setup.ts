import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import {
  type AgentSetup,
  definedEntries,
  SERVER_NAME,
  SettingsConflict,
  type SettingsFile,
} from '../../setup/agent-setup.ts'
import { removeValue, setValue, valueAt } from '../../setup/json-edits.ts'
import { pluginFile } from '../../setup/plugin-file.ts'
import { asRow, asText } from '../shared/fields.ts'
import { opencode } from './index.ts'
import { LISTENER } from './plugin.ts'

/** The form of version 1, which version 2 reads too. */
const SERVER = ['mcp', SERVER_NAME]

function configFolder(): string {
  const { OPENCODE_CONFIG_DIR, XDG_CONFIG_HOME } = process.env
  return resolve(OPENCODE_CONFIG_DIR || join(XDG_CONFIG_HOME || join(homedir(), '.config'), 'opencode'))
}

/** opencode merges this file with `opencode.jsonc`, which is left alone. */
const serverFile = (): SettingsFile => ({
  path: join(configFolder(), 'opencode.json'),
  part: 'server',
  // opencode would add this line itself.
  blank: '{\n  "$schema": "https://opencode.ai/config.json"\n}\n',
  add(text, { node, script, env }) {
    const earlier = valueAt(text, SERVER)
    const { environment: earlierEnv, ...rest } = asRow(earlier)
    if (earlier !== undefined && rest.type !== 'local') throw new SettingsConflict('name-taken', SERVER_NAME)
    // The server inherits OPENCODE_DB, whose value need not be a path from the current folder.
    const variables = definedEntries({ ...asRow(earlierEnv), ...env, OPENCODE_DB: undefined })
    const environment = variables.length > 0 && { environment: Object.fromEntries(variables) }
    const entry = { ...rest, type: 'local', command: [node, script, 'mcp'], ...environment }
    return isDeepStrictEqual(earlier, entry) ? text : setValue(text, SERVER, entry)
  },
  remove: (text) => removeValue(text, SERVER),
  registered(text) {
    const { command } = asRow(valueAt(text, SERVER))
    return Array.isArray(command) ? [command.slice(0, 2).flatMap((word) => asText(word) ?? [])] : []
  },
})

export const setup: AgentSetup = {
  files: () => [
    serverFile(),
    pluginFile(join(configFolder(), 'plugins', 'beckon.js'), opencode.id, LISTENER),
  ],
}
