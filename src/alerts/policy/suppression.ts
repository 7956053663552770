import { isSettledBySeeing, shownState } from '../../engine/notify/dot.ts'
import type { Alarm } from '../../engine/notify/notices.ts'
import type { Settings } from '../../store/settings-schema.ts'
import type { UserPresence } from '../types.ts'
import { isMuted } from './mute.ts'

const WATCHING_MS = 30_000
const AT_KEYBOARD_MS = 60_000
const AWAY_MS = 120_000
const QUICK_TURN_MS = 30_000
const SEEN_AFTER_ATTENDED_MS = 10 * 60_000

export const NO_SIGN_OF_USER: UserPresence = { idleMs: Number.POSITIVE_INFINITY, locked: false }

/** What the user has asked for. */
export interface AlertPreferences {
  settings: Settings
  /** Undefined when no snooze is in effect. */
  snoozedUntil?: number
}

/** Where the user's attention was at one moment, with regard to one alarm. */
export interface AttentionSample {
  at: number
  tookMs: number
  user: UserPresence
  /** Undefined where it cannot be known. */
  focused?: boolean
  /** How long the user has been at the machine since the alarm began. */
  attendedMs: number
  /** A short turn ended while the user was typing. The first sample decides, so leaving later changes nothing. */
  quickChat: boolean
}

const activeWithin = (ms: number) => (user: UserPresence) => !user.locked && user.idleMs < ms

export const isAtKeyboard = activeWithin(AT_KEYBOARD_MS)
export const isAtMachine = activeWithin(AWAY_MS)
const isWatching = activeWithin(WATCHING_MS)

export const notifySwitches = ({ notify }: Settings) => ({ ...notify, done: notify.done ?? notify.waiting })

type Stages<Context> = Record<string, (alarm: Alarm, context: Context) => boolean>

const PREFERENCE_STAGES = {
  'switched-off': (alarm, { settings }) => !notifySwitches(settings)[shownState(alarm)],
  muted: (alarm, { settings }) => isMuted(alarm, settings.mutedProjects),
  snoozed: (alarm, { snoozedUntil }) => snoozedUntil !== undefined && alarm.state !== 'dangerous',
} satisfies Stages<AlertPreferences>

const ATTENTION_STAGES = {
  focused: (_, sample) => sample.focused === true && isAtKeyboard(sample.user),
  'quick-chat': (_, sample) => sample.quickChat,
} satisfies Stages<AttentionSample>

const firstHold =
  <Context>(stages: Stages<Context>) =>
  (alarm: Alarm, context: Context): string | undefined =>
    Object.entries(stages).find(([, holds]) => holds(alarm, context))?.[0]

/** Names the preference that keeps this alarm quiet, on the desktop, the phone and `onAlert` alike. */
export const heldByPreferences = firstHold<AlertPreferences>(PREFERENCE_STAGES)

/** Names the reason to think that the user knows already. */
export const heldByAttention = firstHold<AttentionSample>(ATTENTION_STAGES)

export const isQuickChat = (alarm: Alarm, user: UserPresence, focused: boolean | undefined): boolean =>
  alarm.reason === 'handed-back' &&
  focused === undefined &&
  isAtKeyboard(user) &&
  (alarm.evidence.turnMs ?? QUICK_TURN_MS) < QUICK_TURN_MS

/** A terminal keeps the focus after its user has left, so focus counts only with a recent key or click. */
export const hasBeenSeen = (alarm: Alarm, sample: AttentionSample): boolean =>
  isSettledBySeeing(alarm.reason) &&
  ((sample.focused === true && isWatching(sample.user)) || sample.attendedMs >= SEEN_AFTER_ATTENDED_MS)
