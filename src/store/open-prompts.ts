/**
 * Beckon's plug-in in an agent keeps one file per session, which lists the approval prompts that are open.
 * It holds ids and times only. `setup/plugin-file.ts` has the code that writes it.
 */

import { readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import type { OpenPrompt } from '../engine/events/presence.ts'
import { isRecord } from '../util/values.ts'

export interface PromptReport {
  /** The agent's process. */
  pid: number
  /** When the list last changed. */
  at: number
  prompts: OpenPrompt[]
}

export const openPromptsFolder = (dataFolder: string, agentId: string): string =>
  join(dataFolder, 'prompts', agentId)

export const removePromptReports = (dataFolder: string, agentId: string): void =>
  rmSync(openPromptsFolder(dataFolder, agentId), { recursive: true, force: true })

const isPrompt = (value: unknown): value is OpenPrompt =>
  isRecord(value) && typeof value.callId === 'string' && typeof value.at === 'number'

function readReport(file: string): PromptReport | undefined {
  try {
    const { pid, at, prompts } = JSON.parse(readFileSync(file, 'utf8'))
    return typeof pid === 'number' && typeof at === 'number'
      ? { pid, at, prompts: prompts.filter(isPrompt) }
      : undefined
  } catch {
    return undefined
  }
}

/** The reports on these sessions, by id. A file that cannot be read is as good as none. */
export function readPromptReports(folder: string, sessionIds: readonly string[]): Map<string, PromptReport> {
  const reports = new Map<string, PromptReport>()
  try {
    const names = new Set(readdirSync(folder))
    for (const id of sessionIds) {
      const report = names.has(`${id}.json`) && readReport(join(folder, `${id}.json`))
      if (report) reports.set(id, report)
    }
  } catch {
    // The folder appears with the first prompt, and only where the plug-in is installed.
  }
  return reports
}
