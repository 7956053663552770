import { startAlertService } from '../../alerts/alert-service.ts'
import { NO_SIGN_OF_USER } from '../../alerts/policy/suppression.ts'
import type { AlertService } from '../../alerts/types.ts'
import { type Alarm, isOpenAlarm } from '../../engine/notify/notices.ts'
import type { AlarmState } from '../../engine/view/snapshot.ts'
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
function firstAlarm(
  alertService: AlertService,
  onlyNew: boolean,
  timeoutMs: number | undefined,
): Promise<Alarm | undefined> {
  return new Promise((resolve) => {
    alertService.on('snapshot', ({ sessions }) => {
      const alarm = sessions.filter(isOpenAlarm).find(({ fresh }) => fresh || !onlyNew)
      if (alarm) resolve(alarm)
    })
    if (timeoutMs !== undefined)
      void alertService.ready.then(() => setTimeout(resolve, timeoutMs, undefined).unref())
  })
}

export async function run(options: Options): Promise<void> {
  const { paths, language } = openTerminal()
  const timeoutMs = parseTimeoutMs(options.timeout, language)
  const alertService = startAlertService({
    paths,
    systemLocale: language,
    passive: true,
    user: () => NO_SIGN_OF_USER,
    notifier: { show: () => {}, withdraw: () => {} },
  })
  warnOfProblems(alertService, language)
  const session = await firstAlarm(alertService, options.new ?? false, timeoutMs)
  await alertService.close()
  process.exitCode = session ? EXIT_CODES[session.state] : TIMED_OUT
  if (!session) return
  const change = { at: Date.now(), notify: session.fresh, session }
  print(options.json ? toJson(changeJson(change)) : changeLine(change, language))
}
