import { HOUR } from '../../engine/time.ts'
import { estimateSession, type Usage } from '../../sidecar/estimate.ts'
import { estimateLines, SIDECAR_WORDS } from '../../text/notes/index.ts'
import { findSessions } from '../find-logs.ts'
import { toJson } from '../json-line.ts'
import { Progress } from '../progress.ts'
import { Refusal } from '../refusal.ts'
import { openTerminal, print, problemLine, warn } from '../terminal.ts'

const WORKING_DAY_MS = 8 * HOUR

export async function run(paths: string[], options: { json?: boolean }): Promise<void> {
  const { settings, language, problems } = openTerminal()
  const sessions = await findSessions(paths, language)
  const progress = new Progress()
  const usages: Usage[] = []
  for (const logs of sessions) {
    progress.show(() => `${usages.length + 1}/${sessions.length}`)
    usages.push(await estimateSession(logs, settings, language))
  }
  progress.clear()
  for (const problem of [...problems, ...usages.flatMap((usage) => usage.problems)]) {
    warn(problemLine(problem, language))
  }

  const sum = (of: Exclude<keyof Usage, 'problems'>) => usages.reduce((total, usage) => total + usage[of], 0)
  const workingMs = sum('workingMs')
  if (workingMs === 0) throw new Refusal(SIDECAR_WORDS[language].estimate.noWork)
  const scaled = (factor: number) => ({
    requests: Math.round(sum('requests') * factor),
    inputTokens: Math.round(sum('inputTokens') * factor),
    maxOutputTokens: Math.round(sum('requests') * factor) * settings.sidecar.maxTokens,
  })
  const estimate = {
    sessions: sessions.length,
    workingHours: workingMs / HOUR,
    total: scaled(1),
    per8Hours: scaled(WORKING_DAY_MS / workingMs),
  }
  print(...(options.json ? [toJson(estimate)] : estimateLines(estimate, language)))
}
