import { setTimeout as delay } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import { startAlertService } from '../../alerts/alert-service.ts'
import type { AlertService, UserPresence } from '../../alerts/types.ts'
import type { Change, Problem, SessionView, Snapshot } from '../../engine/view/snapshot.ts'
import { lastTmuxActivity } from '../../os/panes/tmux.ts'
import { GREETING } from '../../remotes/line.ts'
import { lostView } from '../../remotes/view.ts'
import { attachSidecar } from '../../sidecar/index.ts'
import { ALERT_WORDS } from '../../text/alerts.ts'
import { RecentMap } from '../../util/recent-map.ts'
import { changeJson, changeLine } from '../change-line.ts'
import { toJson } from '../json-line.ts'
import { noteLine } from '../note-line.ts'
import { problemWarner } from '../problem-warnings.ts'
import { openTerminal, print, warn } from '../terminal.ts'

const LOST_SESSIONS_KEPT = 200
const CLOSE_LIMIT_MS = 3000
const BELL = '\u0007'

/** With no desktop to ask, the only sign of the user is a key pressed in tmux. */
async function userInTmux(): Promise<UserPresence> {
  const activeAt = (await lastTmuxActivity()) ?? Number.NEGATIVE_INFINITY
  return { idleMs: Date.now() - activeAt, locked: false }
}

/** Run as `ssh HOST beckon watch --json`, which is how another Beckon follows this machine. */
const isSshCommand = () => Boolean(process.env.SSH_CONNECTION) && !process.env.SSH_TTY && !process.stdin.isTTY

/** The sessions as they are, then each change, and a word on one whose log has gone or come back. */
function followChanges(alertService: AlertService, show: (change: Change) => void): void {
  let listed: SessionView[] | undefined
  /** By key, how each was before its log went. */
  const lost = new RecentMap<string, SessionView>(LOST_SESSIONS_KEPT)
  alertService.on('change', show)
  alertService.on('snapshot', ({ at, sessions }: Snapshot) => {
    const keys = new Set(sessions.map(({ key }) => key))
    const gone = listed?.filter(({ key, state }) => state !== 'idle' && !keys.has(key)) ?? []
    // One that is fresh, or is back with another verdict, has a change of its own on the way.
    const isBackAsItWas = ({ key, state, episode }: SessionView) =>
      lost.get(key)?.state === state && lost.get(key)?.episode === episode
    const found = listed ? sessions.filter(isBackAsItWas) : sessions.filter(({ fresh }) => !fresh).reverse()
    for (const key of keys) lost.delete(key)
    for (const session of gone) lost.set(session.key, session)
    listed = sessions
    for (const session of [...found, ...gone.map((each) => lostView(each, at))])
      show({ at, notify: false, session })
  })
}

/** Tells a following Beckon what is wrong here, and ends when its connection does. */
function answerFollower(alertService: AlertService): void {
  let sent: Problem[] | undefined
  const sendHealth = ({ at, problems }: Snapshot) => {
    if (!isDeepStrictEqual(problems, sent)) print(toJson({ at, problems }))
    sent = problems
  }
  process.stdin.once('data', async (greeting) => {
    if (String(greeting) !== GREETING) return
    process.stdin.once('end', () => process.exit(0))
    await alertService.ready
    sendHealth(alertService.snapshot())
    alertService.on('snapshot', sendHealth)
  })
}

/** A send that is under way gets its receipt first, or the next start would repeat it. */
function closeOnSignals(alertService: AlertService): void {
  for (const signal of ['SIGINT', 'SIGTERM'] as const) {
    process.on(signal, async function close() {
      await Promise.race([alertService.close(), delay(CLOSE_LIMIT_MS)])
      process.off(signal, close).kill(process.pid, signal)
    })
  }
}

export async function run({ json = false }: { json?: boolean } = {}): Promise<void> {
  const { paths, language } = openTerminal()
  const mayBeFollowed = json && isSshCommand()
  const ringBell = () => void (!json && process.stdout.isTTY && process.stdout.write(BELL))
  const alertService = startAlertService({
    paths,
    systemLocale: language,
    user: userInTmux,
    notifier: { show: ringBell, withdraw: () => {} },
    // Two machines that list each other would otherwise start each other without end.
    localOnly: mayBeFollowed,
  })
  followChanges(alertService, (change) =>
    print(json ? toJson(changeJson(change)) : changeLine(change, language)),
  )
  alertService.on('snapshot', problemWarner(language))
  attachSidecar(alertService, {
    dataFolder: paths.data,
    systemLocale: language,
    // Each line of JSON is a change of state, and scripts count on that.
    onNote: json ? undefined : (session, note) => print(noteLine(session, note, language)),
  })
  closeOnSignals(alertService)
  if (mayBeFollowed) answerFollower(alertService)
  await alertService.ready
  if (!json && alertService.snapshot().sessions.length === 0) warn(ALERT_WORDS[language].watching)
}
