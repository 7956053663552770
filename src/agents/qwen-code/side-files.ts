import { homedir } from 'node:os'
import { basename, join, resolve } from 'node:path'
import { SECOND } from '../../engine/time.ts'
import { readSmallFile } from '../../os/small-file.ts'
import { foldersInEnvironment } from '../../sessions/roots.ts'
import type { SideFacts } from '../../sessions/store.ts'
import type { Row } from '../agent.ts'
import { asNumber, asRow, asText, parseJson } from '../shared/fields.ts'
import { allFacts, factsFromFiles } from '../shared/side-facts.ts'
import { factsFromIndex } from '../shared/side-index.ts'
import { qwenCode } from './index.ts'

const readRow = (file: string): Row => asRow(parseJson(readSmallFile(file)))
const runtimeFileOf = (log: string): string => log.replace(/\.jsonl$/, '.runtime.json')

/** The folder of the settings and the usage record, which `QWEN_RUNTIME_DIR` does not move. */
export const settingsFolder = (): string =>
  resolve(homedir(), qwenCode.home(foldersInEnvironment(['QWEN_HOME'])))

/** The process that last opened this session in a terminal. The file stays when that process ends. */
export function runtimeOf(log: string) {
  const { pid, started_at: startedAt, hostname } = readRow(runtimeFileOf(log))
  if (typeof pid !== 'number' || typeof startedAt !== 'number') return undefined
  return { pid, openedAt: Math.round(startedAt * SECOND), hostname }
}

/** A session gets a line in the usage record when it ends in an orderly way. */
const exitsIn = (folder: string): SideFacts =>
  factsFromIndex(join(folder, 'usage_record.jsonl'), ({ sessionId, timestamp }) =>
    typeof sessionId === 'string' ? [sessionId, { exitedAt: asNumber(timestamp) }] : undefined,
  )

function subagentFacts(log: string): SideFacts {
  const file = log.replace(/\.jsonl$/, '.meta.json')
  return factsFromFiles([file], () => {
    const { description, resolvedApprovalMode: mode } = readRow(file)
    return { title: asText(description), approvals: mode === 'yolo' ? 'never' : 'unlogged' }
  })
}

export function factsBesideLog(log: string, home: string | undefined): SideFacts {
  if (basename(log).startsWith('agent-')) return subagentFacts(log)
  const inTerminal = factsFromFiles([runtimeFileOf(log)], () => (runtimeOf(log) ? { headless: false } : {}))
  const folders = home === undefined ? [] : [...new Set([settingsFolder(), home])]
  return allFacts([inTerminal, ...folders.map(exitsIn)])
}
