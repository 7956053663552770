import { shownState } from '../../engine/notify/dot.ts'
import type { SessionView, Snapshot } from '../../engine/view/snapshot.ts'
import { agentRoots } from '../../sessions/roots.ts'
import { askMonitor, watchesRoots } from '../../store/published-state.ts'
import { cliWords } from '../../text/cli.ts'
import type { Language } from '../../text/language.ts'
import { describeSession, limitWarnings } from '../../text/verdicts/index.ts'
import { visible } from '../../text/visible.ts'
import { sessionJson } from '../change-line.ts'
import { parseTime } from '../parse-time.ts'
import { GLYPHS, statusLine } from '../status-line.ts'
import {
  openTerminal,
  paint,
  paintState,
  print,
  problemJson,
  problemLine,
  type Terminal,
  toJson,
  warn,
} from '../terminal.ts'

function sessionLines(session: SessionView, language: Language, now: number): string[] {
  const { label, duration, name, source, why, next } = describeSession(session, language, now)
  const verdict = paintState(session.state, `${GLYPHS[shownState(session)]} ${label}`)
  const heading = `${verdict} · ${duration}  ${paint('bold', name)}  ${paint('dim', `(${source})`)}`
  return [heading, `  ${why}`, ...(next ? [`  ${next}`] : [])]
}

function readableLines({ sessions, folders, at }: Snapshot, language: Language): string[] {
  if (sessions.length > 0)
    return [
      ...sessions.flatMap((session) => sessionLines(session, language, at)),
      ...limitWarnings(sessions, language, at),
    ]
  const found = folders.filter(({ exists }) => exists)
  return [
    cliWords(language).noSessions,
    ...(found.length > 0 ? found : folders).map(({ path }) => `  ${visible(path)}`),
  ]
}

async function readSnapshot(
  { settings, paths, problems }: Terminal,
  at: number | undefined,
): Promise<Snapshot> {
  const published =
    at === undefined && (await askMonitor(paths.data, watchesRoots(agentRoots(settings, paths.data))))
  if (published) return published.snapshot
  const { readStatus } = await import('../../monitor/status.ts')
  const snapshot = await readStatus({ settings, dataFolder: paths.data, at })
  return { ...snapshot, problems: [...problems, ...snapshot.problems] }
}

export async function run(options: { json?: boolean; line?: boolean; at?: string }): Promise<void> {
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
  } else if (options.line) {
    print(statusLine(snapshot, language))
  } else {
    print(...readableLines(snapshot, language))
    for (const problem of snapshot.problems) warn(problemLine(problem, language))
  }
}
