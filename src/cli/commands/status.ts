import { needsUser } from '../../engine/notify/dot.ts'
import type { SessionView, Snapshot } from '../../engine/view/snapshot.ts'
import { readStatus } from '../../monitor/status.ts'
import { cliWords } from '../../text/cli.ts'
import type { Language } from '../../text/language.ts'
import { describeSession, projectName, stateLabel } from '../../text/verdicts/index.ts'
import { shorten, visible } from '../../text/visible.ts'
import { sessionJson } from '../change-line.ts'
import { parseTime } from '../parse-time.ts'
import {
  glyphOf,
  openTerminal,
  paint,
  paintState,
  print,
  problemJson,
  problemLine,
  toJson,
  warn,
} from '../terminal.ts'

const LINE_PROJECT_LENGTH = 24

/** tmux and some status bars read their own markup in a command's output, and a folder can be named anything. */
const withoutMarkup = (text: string): string => text.replace(/[#%<>&^{}[\]]/g, '_')

function statusLine({ state, sessions, problems }: Snapshot, language: Language): string {
  const shown = sessions.filter((session) =>
    state === 'running' ? session.state === state : needsUser(session),
  )
  const [first] = shown
  const project = first && withoutMarkup(shorten(projectName(first), LINE_PROJECT_LENGTH))
  const others = shown.length > 1 && `+${shown.length - 1}`
  return [glyphOf(state), stateLabel(state, language), project, others, problems.length > 0 && '!']
    .filter(Boolean)
    .join(' ')
}

function sessionLines(session: SessionView, language: Language, now: number): string[] {
  const { label, duration, project, source, why, next } = describeSession(session, language, now)
  const verdict = paintState(session.state, `${glyphOf(session.state)} ${label}`)
  const heading = `${verdict} · ${duration}  ${paint('bold', project)}  ${paint('dim', `(${source})`)}`
  return [heading, `  ${why}`, ...(next ? [`  ${next}`] : [])]
}

function readableLines({ sessions, folders, at }: Snapshot, language: Language): string[] {
  if (sessions.length > 0) return sessions.flatMap((session) => sessionLines(session, language, at))
  return [cliWords(language).noSessions, ...folders.map(({ path }) => `  ${visible(path)}`)]
}

export async function run(options: { json?: boolean; line?: boolean; at?: string }): Promise<void> {
  const { settings, paths, language, problems: settingProblems } = openTerminal()
  const at = parseTime('--at', options.at, language)
  const status = await readStatus({ settings, dataFolder: paths.data, at })
  const snapshot = { ...status, problems: [...settingProblems, ...status.problems] }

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
