import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import {
  type AgentSetup,
  type Launch,
  SERVER_NAME,
  SettingsConflict,
  type SettingsFile,
  serverEntry,
  serverPaths,
} from '../../setup/agent-setup.ts'
import { hooksFile } from '../../setup/hooks-file.ts'
import type { Row } from '../agent.ts'
import { asRow, asRows } from '../shared/fields.ts'
import { dsh } from './index.ts'
import { appendPatch, expression, patchesIn, removePatch } from './setup-patches.ts'

const PATCH_FILE = 'cordis.patch.yml'
const HOOKS_FILE = 'beckon-hooks.json'
const SERVER_ID = 'mcp-beckon'
const HOOKS_ID = 'hooks-beckon'
const BRIDGE = '@deepseek-ai/dsh-hooks-claude-code'

/** Each time DSH starts, it links the plugins of its release here. */
const bridgeFolder = (home: string): string => join(home, 'profiles', 'node_modules', BRIDGE)

const hasOwnId = ({ id }: Row): boolean => id === SERVER_ID || id === HOOKS_ID

const isOwnPatch = ({ insert }: Row): boolean => asRows(insert).length > 0 && asRows(insert).every(hasOwnId)

/** DSH does not start with two plugins of one id, or two servers of one name. */
const clashes = ({ insert }: Row): boolean =>
  asRows(insert).some((plugin) => hasOwnId(plugin) || asRow(plugin.config).serverName === SERVER_NAME)

const ownServer = (text: string): unknown =>
  patchesIn(text)
    .flatMap(({ insert }) => asRows(insert))
    .find(({ id }) => id === SERVER_ID)?.config

function clashingProfile(home: string): string | undefined {
  const profiles = join(home, 'profiles')
  const files = (existsSync(profiles) ? readdirSync(profiles) : []).map((name) =>
    join(profiles, name, PATCH_FILE),
  )
  return files.find((file) => {
    try {
      return patchesIn(readFileSync(file, 'utf8')).some(clashes)
    } catch {
      // A profile with no readable patches registers nothing.
      return false
    }
  })
}

function ownPatch(home: string, launch: Launch, earlier: unknown): Row {
  const config = { serverName: SERVER_NAME, transport: 'stdio', ...serverEntry(launch, earlier) }
  const server = { id: SERVER_ID, name: '@deepseek-ai/dsh-mcp-client', config }
  const bridge = bridgeFolder(home)
  if (!existsSync(bridge)) return { insert: [server] }
  // DSH does not start if a plugin is missing, as this one would be after a change of release.
  const disabled = expression(`!process.getBuiltinModule('fs').existsSync(${JSON.stringify(bridge)})`)
  return {
    insert: [
      server,
      { id: HOOKS_ID, name: BRIDGE, disabled, config: { configPath: join(home, HOOKS_FILE) } },
    ],
  }
}

function withoutOwnPatch(text: string): string {
  const index = patchesIn(text).findIndex(isOwnPatch)
  if (index >= 0) return withoutOwnPatch(removePatch(text, index))
  if (ownServer(text) !== undefined) throw new SettingsConflict('unexpected', SERVER_ID)
  return text
}

const patchFile = (home: string): SettingsFile => ({
  path: join(home, PATCH_FILE),
  part: 'server',
  blank: '[]\n',
  add(text, launch) {
    const patch = ownPatch(home, launch, ownServer(text))
    const [wanted] = patchesIn(appendPatch('', patch))
    if (patchesIn(text).some((found) => isDeepStrictEqual(found, wanted))) return text
    const others = withoutOwnPatch(text)
    const clash = patchesIn(others).some(clashes) ? SERVER_NAME : clashingProfile(home)
    if (clash) throw new SettingsConflict('name-taken', clash)
    const added = appendPatch(others, patch)
    if (!isDeepStrictEqual(patchesIn(added), [...patchesIn(others), wanted])) {
      throw new SettingsConflict('unexpected', '[…]')
    }
    return added
  },
  remove: withoutOwnPatch,
  registered: (text) => serverPaths(ownServer(text)),
})

export const setup: AgentSetup = {
  files: (home) => [
    // First, since a running DSH reads it as soon as the patch names it.
    {
      ...hooksFile({
        path: join(home, HOOKS_FILE),
        agentId: dsh.id,
        events: ['PostToolUse', 'UserPromptSubmit'],
        // DSH takes its own variables out of a hook's environment, and names no log.
        variables: [...dsh.variables],
      }),
      unsupported: existsSync(bridgeFolder(home)) ? undefined : 'no-bridge',
    },
    patchFile(home),
  ],
}
