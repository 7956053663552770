import { openPromptsFolder } from '../store/open-prompts.ts'
import { beckonPaths } from '../store/paths.ts'
import { SettingsConflict, type SettingsFile } from './agent-setup.ts'

const HEADING = "// Beckon's plug-in, written by `beckon setup`."

/** The part that every agent's plug-in shares. It must never throw: the agent works the same without Beckon. */
const reporter = (
  folder: string,
  agentId: string,
) => `${HEADING} \`beckon setup ${agentId} --remove\` deletes it.
// It tells Beckon which calls await your approval. It decides nothing, and records only ids and times.
import fs from 'node:fs'
import path from 'node:path'

const FOLDER = ${JSON.stringify(folder)}
const KEPT_MS = 7 * 24 * 3600 * 1000

function report(sessionId, prompts) {
  try {
    if (!/^[\\w-]+$/.test(sessionId)) return
    fs.mkdirSync(FOLDER, { recursive: true, mode: 0o700 })
    const file = path.join(FOLDER, sessionId + '.json')
    fs.writeFileSync(file + '.new', JSON.stringify({ pid: process.pid, at: Date.now(), prompts }), { mode: 0o600 })
    fs.renameSync(file + '.new', file)
    for (const name of fs.readdirSync(FOLDER)) {
      if (Date.now() - fs.statSync(path.join(FOLDER, name)).mtimeMs > KEPT_MS) fs.rmSync(path.join(FOLDER, name))
    }
  } catch {}
}
`

/**
 * A JavaScript module that the agent loads from a folder of plug-ins. `listener` is its source, which calls
 * `report(sessionId, [{ callId, at }])` whenever a session's open approval prompts change.
 */
export function pluginFile(path: string, agentId: string, listener: string): SettingsFile {
  const isBeckons = (text: string) => text.startsWith(HEADING)
  return {
    path,
    part: 'hooks',
    blank: '',
    add(text) {
      if (text !== '' && !isBeckons(text)) throw new SettingsConflict('name-taken', path)
      return reporter(openPromptsFolder(beckonPaths().data, agentId), agentId) + listener
    },
    remove: (text) => (isBeckons(text) ? '' : text),
    // It starts no program, so it has no path that could go stale.
    registered: (text) => (isBeckons(text) ? [[]] : []),
  }
}
