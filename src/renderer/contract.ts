/** All that passes between the popover's page and the main process. */

export const SNOOZE_CHOICES = ['30m', '2h', 'tomorrow', 'off'] as const
export type SnoozeChoice = (typeof SNOOZE_CHOICES)[number]

export type Destination =
  | { view: 'sessions' | 'welcome' | 'settings' }
  /** `unreachable`: going to it failed, so its resume command is shown. */
  | { view: 'session'; key: string; unreachable?: boolean }
