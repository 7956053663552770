/** For an agent whose hook tells that it is asking, busy or idle, one file per session holds the latest such report. */

import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Activity } from '../engine/events/presence.ts'
import { isSafeId, pruneOldFiles } from './hook-files.ts'
import { writeJsonFile } from './json-file.ts'
import { openPromptsFolder } from './open-prompts.ts'

/** It holds no text of the session's. */
export interface ReportedState extends Pick<Activity, 'tools' | 'subjectKey' | 'reportsAnswer'> {
  kind: 'asked' | 'busy' | 'idle'
}

export interface HookReport extends ReportedState {
  /** When the hook was started, in epoch ms. */
  since: number
  /** The process that started the hook. */
  pid: number
}

export const reportName = (sessionId: string): string => `${sessionId}.hook.json`

export function writeHookReport(
  dataFolder: string,
  agentId: string,
  sessionId: string,
  report: HookReport,
): void {
  if (!isSafeId(sessionId)) return
  const folder = openPromptsFolder(dataFolder, agentId)
  writeJsonFile(join(folder, reportName(sessionId)), report)
  pruneOldFiles(folder, report.since)
}

/** A file that cannot be read is as good as none. */
export function readHookReport(folder: string, sessionId: string): HookReport | undefined {
  try {
    const { kind, since, pid, tools, subjectKey, reportsAnswer } = JSON.parse(
      readFileSync(join(folder, reportName(sessionId)), 'utf8'),
    )
    const isReport =
      ['asked', 'busy', 'idle'].includes(kind) && Number.isFinite(since) && Number.isInteger(pid)
    return isReport
      ? { kind, since, pid, tools: Array.isArray(tools) ? tools : undefined, subjectKey, reportsAnswer }
      : undefined
  } catch {
    return undefined
  }
}
