import { openDesk } from '../../alerts/desk.ts'
import { NO_SIGN_OF_USER } from '../../alerts/manners.ts'
import type { Desk } from '../../alerts/types.ts'
import { type Alarm, isOpenAlarm } from '../../engine/notices.ts'
import type { AlarmState } from '../../engine/snapshot.ts'
import { ALERT_WORDS } from '../../text/alerts.ts'
import type { Language } from '../../text/language.ts'
import { visible } from '../../text/visible.ts'
import { changeJson, changeLine } from '../change-line.ts'
import { warnOfProblems } from '../problem-warnings.ts'
import { Refusal } from '../refusal.ts'
import { openTerminal, print, toJson } from '../terminal.ts'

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

/** The time limit counts from the first snapshot, so that a limit of 0 still looks once. */
function firstAlarm(desk: Desk, onlyNew: boolean, timeoutMs: number | undefined): Promise<Alarm | undefined> {
  return new Promise((resolve) => {
    desk.on('snapshot', ({ sessions }) => {
      const alarm = sessions.filter(isOpenAlarm).find(({ fresh }) => fresh || !onlyNew)
      if (alarm) resolve(alarm)
    })
    if (timeoutMs !== undefined) void desk.ready.then(() => setTimeout(resolve, timeoutMs, undefined).unref())
  })
}

export async function run(options: Options): Promise<void> {
  const { paths, language } = openTerminal()
  const timeoutMs = parseTimeoutMs(options.timeout, language)
  const desk = openDesk({
    paths,
    systemLocale: language,
    passive: true,
    user: () => NO_SIGN_OF_USER,
    notifier: { show: () => {}, withdraw: () => {} },
  })
  warnOfProblems(desk, language)
  const session = await firstAlarm(desk, options.new ?? false, timeoutMs)
  await desk.close()
  process.exitCode = session ? EXIT_CODES[session.state] : TIMED_OUT
  if (!session) return
  const change = { at: Date.now(), notify: session.fresh, session }
  print(options.json ? toJson(changeJson(change)) : changeLine(change, language))
}
