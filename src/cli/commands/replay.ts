import { statSync } from 'node:fs'
import type { LogIdentity } from '../../agents/identify.ts'
import type { Change } from '../../engine/snapshot.ts'
import { replaySession } from '../../monitor/replay.ts'
import { cliWords } from '../../text/cli/index.ts'
import { formatPercent } from '../../text/format.ts'
import { changeJson, changeLine } from '../change-line.ts'
import { findSessions } from '../find-logs.ts'
import { parseTime } from '../parse-time.ts'
import { Progress } from '../progress.ts'
import { openTerminal, print, problemLine, toJson, warn } from '../terminal.ts'

const bytesOf = (logs: readonly LogIdentity[]): number =>
  logs.reduce((sum, { file }) => sum + (statSync(file, { throwIfNoEntry: false })?.size ?? 0), 0)

export async function run(paths: string[], options: { json?: boolean; until?: string }): Promise<void> {
  const { settings, language, problems } = openTerminal()
  const words = cliWords(language)
  const until = parseTime('--until', options.until, language)
  const sessions = await findSessions(paths, language)
  const totalBytes = bytesOf(sessions.flat())
  const progress = new Progress()
  let readBytes = 0
  let changes = 0

  function onChange(change: Change): void {
    changes++
    if (process.stdout.isTTY) progress.clear()
    if (options.json) print(toJson({ ...changeJson(change), file: change.session.files[0] }))
    else print(changeLine(change, language, Date.now()))
  }
  for (const [index, logs] of sessions.entries()) {
    const onProgress = (bytes: number) => {
      readBytes += bytes
      progress.show(() =>
        words.replaying(index + 1, sessions.length, formatPercent(readBytes / totalBytes, language)),
      )
    }
    problems.push(
      ...(await replaySession(logs, { shellTools: settings.shellTools, until, onChange, onProgress })),
    )
  }
  progress.clear()
  for (const problem of problems) warn(problemLine(problem, language))
  if (changes === 0 && !options.json) print(words.noChanges)
}
