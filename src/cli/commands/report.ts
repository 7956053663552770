import type { SessionReport } from '../../engine/findings/types.ts'
import { SessionHistory } from '../../history/session-history.ts'
import { reportLines, type Styles } from '../../text/findings/report.ts'
import { VOCABULARIES } from '../../text/findings/vocabularies.ts'
import { visible } from '../../text/visible.ts'
import { Refusal } from '../refusal.ts'
import { openFinder, type SessionLogs, sessionOfArgument } from '../session-argument.ts'
import {
  openTerminal,
  paint,
  print,
  problemJson,
  problemLine,
  type Terminal,
  toJson,
  warn,
} from '../terminal.ts'

// No colour: that is kept for verdicts.
const STYLES: Styles = {
  strong: (text) => paint('bold', text),
  faint: (text) => paint('dim', text),
}

async function readReport(
  { agent, files }: SessionLogs,
  { settings }: Terminal,
): Promise<SessionReport | undefined> {
  const history = new SessionHistory(agent, settings)
  await history.catchUp(files)
  return history.report()
}

/** An agent that was opened and never prompted has a log, but is not the session that the user means. */
async function latestReport(terminal: Terminal): Promise<SessionReport> {
  const finder = await openFinder(terminal.settings, terminal.language)
  for await (const session of finder.newestFirst()) {
    const report = await readReport({ agent: session.agent, files: await finder.filesOf(session) }, terminal)
    if (report?.counts.turns) return report
  }
  throw new Refusal(VOCABULARIES[terminal.language].refusals.noSessions)
}

async function namedReport(name: string, terminal: Terminal): Promise<SessionReport> {
  const { language } = terminal
  const report = await readReport(await sessionOfArgument(name, terminal), terminal)
  if (report?.id) return report
  const [problem] = report?.problems ?? []
  throw new Refusal(
    problem ? problemLine(problem, language) : VOCABULARIES[language].refusals.notALog(visible(name)),
  )
}

export async function run(name: string | undefined, options: { json?: boolean }): Promise<void> {
  const terminal = openTerminal()
  const { language } = terminal
  const report = await (name === undefined ? latestReport(terminal) : namedReport(name, terminal))
  const problems = [...terminal.problems, ...report.problems]
  if (options.json) {
    print(toJson({ ...report, problems: problems.map((problem) => problemJson(problem, language)) }))
    return
  }
  print(...reportLines(report, language, STYLES, Date.now()))
  for (const problem of problems) warn(problemLine(problem, language))
}
