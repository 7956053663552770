import { isDeepStrictEqual } from 'node:util'
import { SERVER_NAME, type SettingsFile, serverEntry, serverPaths } from './agent-setup.ts'
import { removeValue, setValue, valueAt } from './json-edits.ts'

const SERVER = ['mcpServers', SERVER_NAME]

/** A JSON file that lists servers under `mcpServers`. `defaults` are members that the user may change later. */
export const mcpServersFile = (path: string, defaults: object = {}): SettingsFile => ({
  path,
  part: 'server',
  blank: '{}\n',
  add(text, launch) {
    const earlier = valueAt(text, SERVER)
    const entry = { ...defaults, ...serverEntry(launch, earlier) }
    return isDeepStrictEqual(earlier, entry) ? text : setValue(text, SERVER, entry)
  },
  remove: (text) => removeValue(text, SERVER),
  registered: (text) => serverPaths(valueAt(text, SERVER)),
})
