import type { Snapshot } from '../../engine/view/snapshot.ts'
import { cliWords } from '../../text/cli.ts'
import type { Language } from '../../text/language.ts'
import { limitWarnings } from '../../text/verdicts/index.ts'
import { visible } from '../../text/visible.ts'
import { sessionJson } from '../change-line.ts'
import { readSnapshot } from '../current-snapshot.ts'
import { toJson } from '../json-line.ts'
import { parseTime } from '../parse-time.ts'
import { sessionLines } from '../session-lines.ts'
import { LINE_FORMATS, type LineFormat } from '../status-line.ts'
import { openTerminal, print, problemJson, problemLine, warn } from '../terminal.ts'

interface Options {
  json?: boolean
  line?: boolean
  format?: LineFormat
  at?: string
}

function readableLines(snapshot: Snapshot, language: Language): string[] {
  const { sessions, folders, at } = snapshot
  if (sessions.length > 0)
    return [
      ...sessions.flatMap((session) => sessionLines(session, snapshot, language)),
      ...limitWarnings(sessions, language, at),
    ]
  const found = folders.filter(({ exists }) => exists)
  return [
    cliWords(language).noSessions,
    ...(found.length > 0 ? found : folders).map(({ path }) => `  ${visible(path)}`),
  ]
}

export async function run(options: Options): Promise<void> {
  const terminal = openTerminal()
  const { language } = terminal
  const snapshot = await readSnapshot(terminal, parseTime('--at', options.at, language))

  if (options.json) {
    const sessions = snapshot.sessions.map((session) => {
      const { seen, dismissed, files } = session
      return { ...sessionJson(session), seen, dismissed, file: files[0] }
    })
    const problems = snapshot.problems.map((problem) => problemJson(problem, language))
    print(toJson({ state: snapshot.state, sessions, problems }))
  } else if (options.line || options.format) {
    print(LINE_FORMATS[options.format ?? 'text'](snapshot, language))
  } else {
    print(...readableLines(snapshot, language))
    for (const problem of snapshot.problems) warn(problemLine(problem, language))
  }
}
