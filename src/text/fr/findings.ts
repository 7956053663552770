import type { Vocabulary } from '../findings/words.ts'
import { formatCount, plural } from '../format.ts'

const some = (count: number, one: string, other = `${one}s`) => plural(count, 'fr', one, other)
const list = (items: string[]) => new Intl.ListFormat('fr').format(items)
const times = (count: number) => `${count === 1 ? 'une' : formatCount(count, 'fr')} fois`

export const fr: Vocabulary = {
  headings: {
    away: 'Pendant votre absence',
    spine: 'Décisions',
    findings: 'Constats',
    report: 'Bilan',
    turns: 'Tours',
    tools: 'Appels d’outils',
  },
  levels: { warning: 'Avertissement', critical: 'Critique' },
  findings: {
    'identical-calls': ({ count, tool }) => `Le même appel ${tool} ${count} fois de suite`,
    'similar-calls': ({ count, tool }) => `${count} appels ${tool} presque identiques de suite`,
    cycle: ({ count, period }) => `Les mêmes ${period} appels, ${count} fois de suite`,
    'same-error': ({ count }) => `La même erreur ${count} fois`,
    'error-rate': ({ count, outOf, share }) => `Appels en échec\u00a0: ${count} sur ${outOf} (${share})`,
    'context-used': ({ share }) => `La fenêtre de contexte était pleine à ${share}`,
    'destructive-ran': ({ again }) => `À vérifier\u00a0: une commande destructrice a été exécutée${again}`,
    'outside-workspace': ({ again }) => `À vérifier\u00a0: écriture hors de l’espace de travail${again}`,
    'unseen-url': ({ again }) =>
      `À vérifier\u00a0: une réponse cite une URL qu’aucune demande ni aucun outil n’avait montrée${again}`,
  },
  again: (count) => ` (${count} fois)`,
  inSubagent: (title, label) =>
    `${title}, dans ${label ? `le sous-agent «\u00a0${label}\u00a0»` : 'un sous-agent'}`,
  noFindings: 'Aucun constat.',
  earlier: (count) => `… et ${count} auparavant`,
  counts: {
    turns: 'Tours',
    steps: 'Étapes',
    modelCalls: 'Appels au modèle',
    toolCalls: 'Appels d’outils',
    failures: 'Échecs',
    retries: 'Nouvelles tentatives',
    subagents: 'Sous-agents',
    compactions: 'Compactages',
    tokens: 'Jetons',
  },
  tokenKinds: {
    input: 'en entrée',
    output: 'en sortie',
    cacheRead: 'lus en cache',
    cacheWrite: 'mis en cache',
  },
  comma: ', ',
  space: ' ',
  turn: {
    name: (number) => `Tour ${number}`,
    outcomes: {
      completed: (duration) => `terminé en ${duration}`,
      plan: (duration) => `plan prêt en ${duration}`,
      failed: (duration) => `échec après ${duration}`,
      interrupted: (duration) => `interrompu après ${duration}`,
      open: (duration) => `encore ouvert après ${duration}`,
    },
    summary: (name, parts) => `${name}\u00a0: ${parts}`,
    calls: (count) => some(count, 'appel'),
    failed: (count) => some(count, 'échec'),
    files: (count) => some(count, 'fichier modifié', 'fichiers modifiés'),
  },
  spine: {
    prompt: 'Votre demande',
    approvals: {
      pending: 'Autorisation demandée',
      allowed: 'Autorisé',
      denied: 'Refusé',
      unanswered: 'Autorisation restée sans réponse',
    },
    notVisible: 'commande non visible',
    declined: 'Appel refusé ou arrêté',
    question: (answered) => (answered ? 'Question et réponse' : 'Question posée'),
    plan: (answered) => (answered ? 'Plan approuvé' : 'Plan proposé'),
    failures: (count) => `${count} appels de suite ont échoué`,
    subagent: (finished) => (finished ? 'Sous-agent terminé' : 'Sous-agent lancé'),
    compaction: 'Contexte compacté',
  },
  away: {
    finished: (count) => `terminé ${some(count, 'tour')}`,
    failed: (count) => `arrêté ${some(count, 'tour')} sur une erreur`,
    changed: (names, more) =>
      `modifié ${list(more ? [...names, some(more, 'autre fichier', 'autres fichiers')] : names)}`,
    did: (clauses) => `L’agent a ${list(clauses)}.`,
    alarms: {
      dangerous: (count) => `a demandé ${times(count)} à exécuter une commande destructrice`,
      erroring: (count) => `a rencontré des erreurs ${times(count)}`,
      stuck: (count) => `est resté bloqué ${times(count)}`,
      waiting: (count) => `a attendu votre réponse ${times(count)}`,
    },
    raised: (alarms) => `Il ${list(alarms)}.`,
    toVerify: (count) => `Il y a ${some(count, 'point')} à vérifier.`,
  },
  lines: {
    prompt: 'Demande',
    reasoning: 'Réflexion',
    text: 'Réponse',
    call: 'Appel',
    retry: 'Nouvelle tentative',
    'approval-asked': 'Autorisation demandée',
    'job-start': 'Commande d’arrière-plan lancée',
    'job-end': 'Commande d’arrière-plan terminée',
    'subagent-start': 'Sous-agent lancé',
    'subagent-end': 'Sous-agent terminé',
    compaction: 'Contexte compacté',
    results: { ok: 'Résultat', failed: 'Échec', denied: 'Refusé ou arrêté' },
    turnEnds: {
      completed: 'Tour terminé',
      plan: 'Plan prêt',
      failed: 'Tour en échec',
      interrupted: 'Tour interrompu',
    },
  },
  refusals: {
    noSessions: 'Aucune session trouvée. `beckon doctor` indique les dossiers parcourus.',
    noMatch: (name) => `${name} n’est ni un fichier ni l’identifiant, le projet ou la branche d’une session.`,
    ambiguous: (name, count, ids) => `${count} sessions commencent par ${name}\u00a0: ${ids}`,
    notALog: (path) => `${path} n’est pas un journal de session.`,
    unreadable: (path, cause) => `Impossible de lire ${path}\u00a0: ${cause}`,
  },
}
