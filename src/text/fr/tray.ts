import type { TrayWords } from '../en/tray.ts'
import { plural } from '../format.ts'

export const fr: TrayWords = {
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
}
