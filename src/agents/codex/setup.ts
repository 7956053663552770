import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { parse, patch, stringify } from '@decimalturn/toml-patch'
import {
  type AgentSetup,
  SERVER_NAME,
  SettingsConflict,
  type SettingsFile,
  serverEntry,
  serverPaths,
} from '../../setup/agent-setup.ts'
import { hooksFile } from '../../setup/hooks-file.ts'
import { lineBreakOf } from '../../util/values.ts'
import type { Row } from '../agent.ts'
import { asRow, isRow } from '../shared/fields.ts'
import { codex } from './index.ts'

const SERVERS = 'mcp_servers'

/** The library's tables have no prototype, and so equal no other object. */
const serverIn = (text: string): unknown => structuredClone(asRow(parse(text)[SERVERS])[SERVER_NAME])

function patchServer(text: string, entry: Row | undefined): string {
  const config: Row = parse(text)
  const servers = config[SERVERS] ?? {}
  if (!isRow(servers)) throw new SettingsConflict('unexpected', SERVERS)
  if (entry) servers[SERVER_NAME] = entry
  else delete servers[SERVER_NAME]
  if (Object.keys(servers).length > 0) config[SERVERS] = servers
  else delete config[SERVERS]
  const patched = patch(text, config)
  if (!isDeepStrictEqual(serverIn(patched), entry)) throw new SettingsConflict('unexpected', SERVERS)
  return patched
}

/** As Codex itself would add it. Undefined where the servers are in an inline table, which no header can extend. */
function withTableAtEnd(text: string, entry: Row): string | undefined {
  const table = `[${SERVERS}.${SERVER_NAME}]\n${stringify(entry, { inlineTableStart: 0, bracketSpacing: false })}`
  const gap = text === '' ? '' : text.endsWith('\n') ? '\n' : '\n\n'
  const added = text + (gap + table).replaceAll('\n', lineBreakOf(text))
  try {
    return isDeepStrictEqual(serverIn(added), entry) ? added : undefined
  } catch {
    return undefined
  }
}

const serverFile = (home: string): SettingsFile => ({
  path: join(home, 'config.toml'),
  part: 'server',
  blank: '',
  add(text, launch) {
    const earlier = serverIn(text)
    const entry = serverEntry(launch, earlier)
    if (isDeepStrictEqual(earlier, entry)) return text
    return withTableAtEnd(text, entry) ?? patchServer(text, entry)
  },
  remove: (text) => (serverIn(text) === undefined ? text : patchServer(text, undefined)),
  registered: (text) => serverPaths(serverIn(text)),
})

export const setup: AgentSetup = {
  asksToTrustHooks: true,
  files: (home) => [
    serverFile(home),
    hooksFile({
      path: join(home, 'hooks.json'),
      agentId: codex.id,
      events: ['PostToolUse', 'UserPromptSubmit'],
    }),
  ],
}
