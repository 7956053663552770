import { existsSync } from 'node:fs'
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

const OWN_HEADER = /^\s*\[\s*["']?mcp_servers["']?\s*\.\s*["']?beckon["']?\s*[.\]]/
const HEADER = /^\s*\[/
const NO_VALUE = /^\s*(?:#|$)/

/** The library would take the comments in and after the table along, so its lines are cut one by one. */
function withoutOwnTables(text: string): string {
  const kept: string[] = []
  let isOwn = false
  for (const line of text.split(/(?<=\n)/)) {
    if (HEADER.test(line)) isOwn = OWN_HEADER.test(line)
    if (OWN_HEADER.test(line) && kept.at(-1)?.trim() === '') kept.pop()
    if (!isOwn || NO_VALUE.test(line)) kept.push(line)
  }
  return kept.join('')
}

function otherSettings(text: string): Row {
  const { [SERVERS]: servers, ...rest } = structuredClone(parse(text))
  const { [SERVER_NAME]: _own, ...others } = asRow(servers)
  return { ...rest, [SERVERS]: others }
}

function withoutServer(text: string): string {
  if (serverIn(text) === undefined) return text
  const cut = withoutOwnTables(text)
  // A server in an inline table or in dotted keys has no header to cut from.
  if (serverIn(cut) !== undefined) return patchServer(text, undefined)
  if (!isDeepStrictEqual(otherSettings(cut), otherSettings(text)))
    throw new SettingsConflict('unexpected', SERVERS)
  return cut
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
  remove: withoutServer,
  registered: (text) => serverPaths(serverIn(text)),
})

/** There, the background server opens a console window for every hook that it runs (openai/codex#44768). */
const hasServerOnWindows = (home: string): boolean =>
  process.platform === 'win32' && existsSync(join(home, 'app-server-daemon'))

export const setup: AgentSetup = {
  asksToTrustHooks: true,
  files: (home) => [
    serverFile(home),
    {
      ...hooksFile({
        path: join(home, 'hooks.json'),
        agentId: codex.id,
        events: ['PostToolUse', 'UserPromptSubmit'],
      }),
      unsupported: hasServerOnWindows(home) ? 'opens-windows' : undefined,
    },
  ],
}
