import { readdirSync, readFileSync } from 'node:fs'
import { basename, dirname, isAbsolute, join } from 'node:path'
import { movedSessionsOf } from '../../sessions/roots.ts'
import type { SessionFormat } from '../../sessions/store.ts'
import { FileStore } from '../../sessions/stores/files/file-store.ts'
import { jsonlFormat } from '../../sessions/stores/files/format.ts'
import type { Layout } from '../../sessions/stores/files/layout.ts'
import { expandTilde } from '../../store/paths.ts'
import { withoutBom } from '../../store/user-file.ts'
import type { AgentRoot } from '../agent.ts'
import { asText } from '../shared/fields.ts'
import { PiDecoder } from './decoder.ts'

const LOG_NAME = /^\d{4}-\d\d-\d\dT[\d-]+Z_.+\.jsonl$/

/** `sessions/<project>/<time>_<id>.jsonl`. A folder that the user chose holds the logs directly. */
const layout: Layout = {
  folder: 'sessions',
  classifyFolder: (parts) => (parts.length === 1 ? 'shared' : undefined),
  classifyFile(parts) {
    const name = parts.at(-1) ?? ''
    return parts.length <= 2 && LOG_NAME.test(name) ? { name, generation: 0 } : undefined
  },
}

/** Where the user has moved the sessions to, if anywhere. A relative folder differs from project to project. */
function chosenFolder(root: AgentRoot): string | undefined {
  const absolute = (path = '') => (isAbsolute(expandTilde(path)) ? expandTilde(path) : undefined)
  if (root.path === movedSessionsOf(root.agent)) return root.path
  try {
    // The root may be a remembered folder of sessions, or the one that `--session-dir` names.
    if (readdirSync(root.path).some((name) => LOG_NAME.test(name))) return root.path
    if (!root.local) return undefined
    return absolute(
      asText(JSON.parse(withoutBom(readFileSync(join(root.path, 'settings.json'), 'utf8'))).sessionDir),
    )
  } catch {
    return undefined
  }
}

export const format: SessionFormat = {
  ...jsonlFormat({
    layout,
    recognises: (row) => row.type === 'session' && typeof row.timestamp === 'string' && 'cwd' in row,
    createDecoder: (options) => new PiDecoder(options),
  }),
  openStore(root, listener) {
    const folder = chosenFolder(root) ?? join(root.path, layout.folder)
    return new FileStore(
      { ...root, path: dirname(folder) },
      { ...layout, folder: basename(folder) },
      listener,
    )
  },
}
