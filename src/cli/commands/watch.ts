import { isDeepStrictEqual } from 'node:util'
import { openDesk } from '../../alerts/desk.ts'
import { GREETING } from '../../alerts/remotes/line.ts'
import { lostView } from '../../alerts/remotes/view.ts'
import type { Desk, UserPresence } from '../../alerts/types.ts'
import { setRecent } from '../../engine/samples.ts'
import type { Change, Problem, SessionView, Snapshot } from '../../engine/snapshot.ts'
import { lastTmuxActivity } from '../../os/tmux.ts'
import { attachSidecar } from '../../sidecar/index.ts'
import { ALERT_WORDS } from '../../text/alerts.ts'
import { changeJson, changeLine } from '../change-line.ts'
import { noteLine } from '../note-line.ts'
import { warnOfProblems } from '../problem-warnings.ts'
import { openTerminal, print, toJson, warn } from '../terminal.ts'

const LOST_SESSIONS_KEPT = 200
const BELL = '\u0007'

/** With no desktop to ask, the only sign of the user is a key pressed in tmux. */
async function userInTmux(): Promise<UserPresence> {
  const activeAt = (await lastTmuxActivity()) ?? Number.NEGATIVE_INFINITY
  return { idleMs: Date.now() - activeAt, locked: false }
}

/** Run as `ssh HOST beckon watch --json`, which is how another Beckon follows this machine. */
const isSshCommand = () => Boolean(process.env.SSH_CONNECTION) && !process.env.SSH_TTY && !process.stdin.isTTY

/** The sessions as they are, then each change, and a word on one whose log has gone or come back. */
function followChanges(desk: Desk, show: (change: Change) => void): void {
  let listed: SessionView[] | undefined
  /** By key, how each was before its log went. */
  const lost = new Map<string, SessionView>()
  desk.on('change', show)
  desk.on('snapshot', ({ at, sessions }: Snapshot) => {
    const keys = new Set(sessions.map(({ key }) => key))
    const gone = listed?.filter(({ key, state }) => state !== 'idle' && !keys.has(key)) ?? []
    // One that is fresh, or is back with another verdict, has a change of its own on the way.
    const isBackAsItWas = ({ key, state, episode }: SessionView) =>
      lost.get(key)?.state === state && lost.get(key)?.episode === episode
    const found = listed ? sessions.filter(isBackAsItWas) : sessions.filter(({ fresh }) => !fresh).reverse()
    for (const key of keys) lost.delete(key)
    for (const session of gone) setRecent(lost, session.key, session, LOST_SESSIONS_KEPT)
    listed = sessions
    for (const session of [...found, ...gone.map((each) => lostView(each, at))])
      show({ at, notify: false, session })
  })
}

/** Tells a following Beckon what is wrong here, and ends when its connection does. */
function answerFollower(desk: Desk): void {
  let sent: Problem[] | undefined
  const sendHealth = ({ at, problems }: Snapshot) => {
    if (!isDeepStrictEqual(problems, sent)) print(toJson({ at, problems }))
    sent = problems
  }
  process.stdin.once('data', async (greeting) => {
    if (String(greeting) !== GREETING) return
    process.stdin.once('end', () => process.exit(0))
    await desk.ready
    sendHealth(desk.snapshot())
    desk.on('snapshot', sendHealth)
  })
}

export async function run({ json = false }: { json?: boolean } = {}): Promise<void> {
  const { paths, language } = openTerminal()
  const mayBeFollowed = json && isSshCommand()
  const ringBell = () => void (!json && process.stdout.isTTY && process.stdout.write(BELL))
  const desk = openDesk({
    paths,
    systemLocale: language,
    user: userInTmux,
    notifier: { show: ringBell, withdraw: () => {} },
    // Two machines that list each other would otherwise start each other without end.
    localOnly: mayBeFollowed,
  })
  followChanges(desk, (change) => print(json ? toJson(changeJson(change)) : changeLine(change, language)))
  warnOfProblems(desk, language)
  attachSidecar(desk, {
    dataFolder: paths.data,
    systemLocale: language,
    // Each line of JSON is a change of state, and scripts count on that.
    onNote: json ? undefined : (session, note) => print(noteLine(session, note, language)),
  })
  if (mayBeFollowed) answerFollower(desk)
  await desk.ready
  if (!json && desk.snapshot().sessions.length === 0) warn(ALERT_WORDS[language].watching)
}
