import type { Snapshot } from '../../engine/view/snapshot.ts'
import { readStatus } from '../../monitor/status.ts'
import { checkDesktop, type DesktopCheck } from '../../os/desktop-check.ts'
import { type Registration, readRegistrations, registrationLine } from '../../setup/registrations.ts'
import { settingsFile } from '../../store/settings.ts'
import { cliWords } from '../../text/cli.ts'
import { formatCount } from '../../text/format.ts'
import { setupWords } from '../../text/setup.ts'
import { describeSession } from '../../text/verdicts/index.ts'
import { visible } from '../../text/visible.ts'
import { sessionJson } from '../change-line.ts'
import { toJson } from '../json-line.ts'
import { openTerminal, paint, print, problemJson, problemLine, type Terminal } from '../terminal.ts'

type Section = [title: string, lines: string[]]

function sections(
  snapshot: Snapshot,
  desktop: DesktopCheck,
  registered: Registration[],
  { language, paths }: Terminal,
): Section[] {
  const words = cliWords(language).doctor
  const folders = snapshot.folders
    .filter(({ exists }) => exists)
    .map(({ agentName, path, logs }) =>
      [agentName, visible(path), words.logs(formatCount(logs, language))].join(' · '),
    )
  const sessions = snapshot.sessions.map((session) => {
    const { label, name } = describeSession(session, language, snapshot.at)
    const agent = name.endsWith(` · ${session.agentName}`) ? [] : [session.agentName]
    return [label, name, ...agent, visible(session.id), words.owner[session.owner]].join(' · ')
  })
  const display = [words.display[desktop.display ? 'yes' : 'no'], words.electron[desktop.electron]]
  const services = desktop.display
    ? [words.tray[desktop.tray], words.notifications[desktop.notifications]]
    : []
  const setup = setupWords(language)
  const isFound = ({ agent }: Registration) =>
    snapshot.folders.some((folder) => folder.exists && folder.agent === agent)
  const registrations = registered
    .filter((each) => isFound(each) || each.state !== 'not-set-up')
    .map((found) => registrationLine(found, setup))
  const files = [`${words.settings} · ${settingsFile(paths.config)}`, `${words.data} · ${paths.data}`]
  return [
    [words.folders, folders],
    [words.sessions, sessions],
    [words.problems, snapshot.problems.map((problem) => problemLine(problem, language))],
    [words.desktop, [...display, ...services]],
    [setup.title, registrations],
    [words.files, files.map(visible)],
  ]
}

export async function run(options: { json?: boolean }): Promise<void> {
  const terminal = openTerminal()
  const { settings, paths, language } = terminal
  const [status, desktop, setup] = await Promise.all([
    readStatus({ settings, dataFolder: paths.data }),
    checkDesktop(),
    readRegistrations(setupWords(language)),
  ])
  const snapshot = { ...status, problems: [...terminal.problems, ...status.problems] }
  if (options.json) {
    const problems = snapshot.problems.map((problem) => problemJson(problem, language))
    print(
      toJson({
        folders: snapshot.folders,
        sessions: snapshot.sessions.map(sessionJson),
        problems,
        desktop,
        setup,
        paths,
      }),
    )
    return
  }
  const none = [cliWords(language).doctor.none]
  const blocks = sections(snapshot, desktop, setup, terminal).map(([title, lines]) =>
    [paint('bold', title), ...(lines.length > 0 ? lines : none)].join('\n  '),
  )
  print(blocks.join('\n\n'))
}
