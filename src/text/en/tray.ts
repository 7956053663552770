import { plural } from '../format.ts'

export const en = {
  demoName: 'Beckon demo',
  nothingRunning: 'Nothing needs you',
  running: (count: number) => `${plural(count, 'en', 'session', 'sessions')} running`,
  othersNeedYou: (count: number) => `${plural(count, 'en', 'other needs', 'others need')} you too`,
  problems: (count: number) => `Beckon has ${plural(count, 'en', 'problem', 'problems')}`,
  moreSessions: (count: number) => `${plural(count, 'en', 'more session', 'more sessions')}…`,
  open: 'Open',
  snooze: 'Snooze',
  snoozedUntil: (time: string) => `Snoozed until ${time}`,
  snoozeChoices: {
    '30m': 'For 30 minutes',
    '2h': 'For 2 hours',
    tomorrow: 'Until tomorrow',
    off: 'End snooze',
  },
  settings: 'Settings…',
  quit: 'Quit',
  test: { title: 'Notifications work', body: 'This is how Beckon tells you that an agent needs you.' },
  started: 'Beckon is in the tray. Run it again to open its window, or press Ctrl+C to quit.',
  cannotStart: (why: string) => `Beckon cannot start: ${why}`,
  alreadyRunning: 'Beckon is already running, and has opened its window.',
  demoStarted: 'Watch the dot in the tray for about a minute. The session is scripted: no command is run.',
}

export type TrayWords = typeof en
