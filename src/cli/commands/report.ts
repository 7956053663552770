import { projectOf } from '../../engine/view/view.ts'
import { SessionHistory } from '../../history/session-history.ts'
import { findRepository } from '../../os/git-checkout.ts'
import { type NamedReport, reportLines, type Styles } from '../../text/findings/report.ts'
import { VOCABULARIES } from '../../text/findings/vocabularies.ts'
import { visible } from '../../text/visible.ts'
import { toJson } from '../json-line.ts'
import { Refusal } from '../refusal.ts'
import { openFinder, type SessionLogs, sessionOfArgument } from '../session-argument.ts'
import { openTerminal, paint, print, problemJson, problemLine, type Terminal, warn } from '../terminal.ts'

// No colour: that is kept for verdicts.
const STYLES: Styles = {
  strong: (text) => paint('bold', text),
  faint: (text) => paint('dim', text),
}

async function readReport(
  { agent, files, listed }: SessionLogs,
  { settings }: Terminal,
): Promise<NamedReport | undefined> {
  const history = new SessionHistory(agent, settings)
  await history.catchUp(files)
  const report = history.report()
  if (!report) return undefined
  const project = listed?.project ?? projectOf(report.cwd, findRepository(report.cwd)?.folder)
  return { ...report, project, branch: listed ? listed.branch : report.branch }
}

/** An agent that was opened and never prompted has a log, but is not the session that the user means. */
async function latestReport(terminal: Terminal): Promise<NamedReport> {
  const finder = await openFinder(terminal.settings, terminal.language)
  for await (const session of finder.newestFirst()) {
    const report = await readReport({ agent: session.agent, files: await finder.filesOf(session) }, terminal)
    if (report?.counts.turns) return report
  }
  throw new Refusal(VOCABULARIES[terminal.language].refusals.noSessions)
}

async function namedReport(name: string, terminal: Terminal): Promise<NamedReport> {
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
