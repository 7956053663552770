import type { LogIdentity } from '../../sessions/identify.ts'
import { cliWords } from '../../text/cli.ts'
import { formatPercent } from '../../text/format.ts'
import { statOf } from '../../util/stat.ts'
import { changeLine } from '../change-line.ts'
import { findSessions } from '../find-logs.ts'
import { parseTime } from '../parse-time.ts'
import { Progress } from '../progress.ts'
import type { HelperThread } from '../replay/start-helper.ts'
import { playSessions } from '../replay/threads.ts'
import { openTerminal, print, problemLine, warn } from '../terminal.ts'

interface Options {
  json?: boolean
  until?: string
}

const bytesOf = (logs: readonly LogIdentity[]): number =>
  logs.reduce((sum, { file }) => sum + (statOf(file)?.size ?? 0), 0)

export async function run(paths: string[], options: Options, helper?: HelperThread): Promise<void> {
  const { settings, language, problems } = openTerminal()
  const words = cliWords(language)
  const until = parseTime('--until', options.until, language)
  const sessions = await findSessions(paths, language)
  const totalBytes = bytesOf(sessions.flat())
  const progress = new Progress()
  let readBytes = 0
  let hasPrinted = false

  const request = { sessions, shellTools: settings.shellTools, until, json: options.json }
  await playSessions(request, { totalBytes, helper }, (part) => {
    const lines = part.changes.map((change) =>
      typeof change === 'string' ? change : changeLine(change, language, Date.now()),
    )
    if (lines.length > 0) {
      if (process.stdout.isTTY) progress.clear()
      print(lines.join('\n'))
      hasPrinted = true
    }
    problems.push(...(part.problems ?? []))
    readBytes += part.bytesRead
    progress.show(() =>
      words.replaying(part.session + 1, sessions.length, formatPercent(readBytes / totalBytes, language)),
    )
  })
  progress.clear()
  for (const problem of problems) warn(problemLine(problem, language))
  if (!hasPrinted && !options.json) print(words.noChanges)
}
