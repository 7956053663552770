import { formatCount, plural } from './format.ts'
import type { Language, Translated } from './language.ts'

const en = {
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

type TrayWords = typeof en

const WORDS: Translated<TrayWords> = {
  en,
  zh: {
    demoName: 'Beckon 演示',
    nothingRunning: '暂时不需要你处理',
    running: (count) => `${formatCount(count, 'zh')} 个会话正在运行`,
    othersNeedYou: (count) => `另有 ${formatCount(count, 'zh')} 个会话需要你`,
    problems: (count) => `Beckon 有 ${formatCount(count, 'zh')} 个问题`,
    moreSessions: (count) => `还有 ${formatCount(count, 'zh')} 个会话…`,
    open: '打开',
    snooze: '暂停通知',
    snoozedUntil: (time) => `通知暂停至 ${time}`,
    snoozeChoices: { '30m': '30 分钟', '2h': '2 小时', tomorrow: '直到明天', off: '恢复通知' },
    settings: '设置…',
    quit: '退出',
    test: { title: '通知正常', body: '代理需要你时，Beckon 会这样通知你。' },
    started: 'Beckon 已在托盘中。再次运行可打开窗口，按 Ctrl+C 退出。',
    cannotStart: (why) => `Beckon 无法启动：${why}`,
    alreadyRunning: 'Beckon 已在运行，并已打开窗口。',
    demoStarted: '请留意托盘中的圆点，约需一分钟。会话由脚本生成，不会执行任何命令。',
  },
  fr: {
    demoName: 'Démo de Beckon',
    nothingRunning: 'Rien ne vous attend',
    running: (count) => `${plural(count, 'fr', 'session', 'sessions')} en cours`,
    othersNeedYou: (count) => `${plural(count, 'fr', 'autre vous attend', 'autres vous attendent')} aussi`,
    problems: (count) => `Beckon a ${plural(count, 'fr', 'problème', 'problèmes')}`,
    moreSessions: (count) => `${plural(count, 'fr', 'autre session', 'autres sessions')}…`,
    open: 'Ouvrir',
    snooze: 'Mettre en sourdine',
    snoozedUntil: (time) => `En sourdine jusqu’à ${time}`,
    snoozeChoices: {
      '30m': 'Pendant 30 minutes',
      '2h': 'Pendant 2 heures',
      tomorrow: 'Jusqu’à demain',
      off: 'Réactiver',
    },
    settings: 'Réglages…',
    quit: 'Quitter',
    test: {
      title: 'Les notifications fonctionnent',
      body: 'C’est ainsi que Beckon vous prévient qu’un agent vous attend.',
    },
    started:
      'Beckon est dans la zone de notification. Relancez-le pour ouvrir sa fenêtre, ou quittez avec Ctrl+C.',
    cannotStart: (why) => `Beckon ne peut pas démarrer : ${why}`,
    alreadyRunning: 'Beckon est déjà lancé, et a ouvert sa fenêtre.',
    demoStarted:
      'Regardez le point pendant une minute environ. La session est simulée : aucune commande n’est exécutée.',
  },
}

export const trayWords = (language: Language): TrayWords => WORDS[language]
