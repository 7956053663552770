import { once } from 'node:events'
import { NO_SIGN_OF_USER } from '../../alerts/policy/suppression.ts'
import { isSettledBySeeing } from '../../engine/notify/dot.ts'
import { type Alarm, isOpenAlarm } from '../../engine/notify/notices.ts'
import type { AlarmState, SessionView, Snapshot } from '../../engine/view/snapshot.ts'
import { agentRoots } from '../../sessions/roots.ts'
import { followMonitor, watchesRoots } from '../../store/published-state.ts'
import { ALERT_WORDS } from '../../text/alerts.ts'
import type { Language } from '../../text/language.ts'
import { visible } from '../../text/visible.ts'
import { changeJson, changeLine } from '../change-line.ts'
import { toJson } from '../json-line.ts'
import { problemWarner } from '../problem-warnings.ts'
import { Refusal } from '../refusal.ts'
import { chooseSession } from '../session-choice.ts'
import { openTerminal, print, type Terminal } from '../terminal.ts'

const EXIT_CODES: Record<AlarmState, number> = { waiting: 10, stuck: 11, erroring: 12, dangerous: 13 }
/** As timeout(1) does. */
const TIMED_OUT = 124
/** A timer cannot be set for much longer. */
const LONGEST_TIMEOUT_S = 2_000_000

interface Options {
  json?: boolean
  new?: boolean
  timeout?: string
}

function parseTimeoutMs(given: string | undefined, language: Language): number | undefined {
  if (given === undefined) return undefined
  if (/^\d*\.?\d+$/.test(given) && Number(given) <= LONGEST_TIMEOUT_S) return Number(given) * 1000
  throw new Refusal(ALERT_WORDS[language].badTimeout(visible(given)))
}

/** Follows a running tray or `watch` for as long as one answers, and then watches the logs itself. */
async function followSnapshots(
  { paths, settings, language }: Terminal,
  listener: (snapshot: Snapshot) => void,
  signal: AbortSignal,
): Promise<void> {
  for await (const snapshot of followMonitor(paths.data, watchesRoots(agentRoots(settings, paths.data)))) {
    listener(snapshot)
    if (signal.aborted) return
  }
  const { startAlertService } = await import('../../alerts/alert-service.ts')
  if (signal.aborted) return
  const alertService = startAlertService({
    paths,
    systemLocale: language,
    passive: true,
    user: () => NO_SIGN_OF_USER,
    notifier: { show: () => {}, withdraw: () => {} },
  })
  alertService.on('snapshot', listener)
  await once(signal, 'abort')
  await alertService.close()
}

/** Gives a function that finds, in each snapshot, the alarm that ends the wait. */
function alarmFinder(
  onlyNew: boolean,
): (snapshot: Snapshot) => { session: Alarm; notify: boolean } | undefined {
  const startedAt = Date.now()
  let earlier: Set<string | undefined> | undefined
  return ({ sessions }) => {
    earlier ??= new Set(sessions.filter(({ since }) => since < startedAt).map(({ episode }) => episode))
    // A result that the user saw in their terminal a moment ago still ends the wait.
    for (const session of sessions.map((each) => ({ ...each, seen: false })).filter(isOpenAlarm)) {
      const notify = !earlier.has(session.episode) && (session.fresh || session.since >= startedAt)
      if (notify || (!onlyNew && !isSettledBySeeing(session.reason))) return { session, notify }
    }
    return undefined
  }
}

/** The name is looked up once, so that the wait stays with a session that changes its branch. */
function sessionFilter(name: string | undefined, language: Language): (all: SessionView[]) => SessionView[] {
  let key: string | undefined
  return (sessions) => {
    if (name === undefined) return sessions
    key ??= chooseSession(name, sessions, language).key
    return sessions.filter((session) => session.key === key)
  }
}

export async function run(name: string | undefined, options: Options): Promise<void> {
  const terminal = openTerminal()
  const { language } = terminal
  const timeoutMs = parseTimeoutMs(options.timeout, language)
  const warnOfProblems = problemWarner(language)
  const findAlarm = alarmFinder(options.new ?? false)
  const awaited = sessionFilter(name, language)
  const end = new AbortController()
  let found: ReturnType<typeof findAlarm>
  let failure: unknown
  let timer: NodeJS.Timeout | undefined
  function onSnapshot(snapshot: Snapshot): void {
    warnOfProblems(snapshot)
    try {
      found ??= findAlarm({ ...snapshot, sessions: awaited(snapshot.sessions) })
    } catch (error) {
      // The monitor that calls this would take a refusal for a fault of its own.
      failure ??= error
    }
    if (found || failure) end.abort()
    // The time limit counts from the first snapshot, so that a limit of 0 still reads the logs once.
    if (timeoutMs !== undefined) timer ??= setTimeout(() => end.abort(), timeoutMs)
  }
  await followSnapshots(terminal, onSnapshot, end.signal)
  clearTimeout(timer)
  if (failure) throw failure
  process.exitCode = found ? EXIT_CODES[found.session.state] : TIMED_OUT
  if (!found) return
  const change = { at: Date.now(), ...found }
  print(options.json ? toJson(changeJson(change)) : changeLine(change, language))
}
