import { findWayBack, goToSession } from '../../alerts/go-to-session.ts'
import { takeNextSession } from '../../alerts/next-session.ts'
import { openLink } from '../../os/open-link.ts'
import { Marks } from '../../store/marks.ts'
import { goWords } from '../../text/go.ts'
import { describeWayBack } from '../../text/way-back.ts'
import { readSnapshot } from '../current-snapshot.ts'
import { Refusal } from '../refusal.ts'
import { chooseSession } from '../session-choice.ts'
import { sessionLines } from '../session-lines.ts'
import { openTerminal, print, problemLine, warn } from '../terminal.ts'

export async function run(name: string | undefined): Promise<void> {
  const terminal = openTerminal()
  const { language, paths } = terminal
  const snapshot = await readSnapshot(terminal)
  for (const problem of snapshot.problems) warn(problemLine(problem, language))
  const session =
    name === undefined
      ? takeNextSession(snapshot, paths.data, Date.now())
      : chooseSession(name, snapshot.sessions, language)
  if (!session) return print(goWords(language).nothingNeedsYou)

  print(...sessionLines(session, snapshot, language))
  if (session.episode) new Marks(paths.data).add('seen', [session.episode], Date.now())
  if (await goToSession(session, { openLink })) return
  const way = await findWayBack(session)
  // Over ssh there is no window to raise, and a client that shows the pane is all that the user needs.
  if (way.address?.pane?.isShown) return print(`  ${describeWayBack(way, language)}`)
  throw new Refusal([describeWayBack(way, language), way.resumeLine].filter(Boolean).join(' '))
}
