import type { FailureKind } from '../../engine/events/events.ts'
import type { VerdictWords } from '../verdicts/words.ts'

const FAILURES: Record<FailureKind, string> = {
  quota: 'quota épuisé',
  'rate-limit': 'limite de débit atteinte',
  overloaded: 'fournisseur surchargé',
  network: 'erreur réseau',
  access: 'clé ou connexion refusée',
  context: 'fenêtre de contexte pleine',
  'output-limit': 'limite de sortie atteinte',
  other: 'échec de la requête',
}

const maybe = (probably: boolean) => (probably ? ' probablement' : '')

export const fr: VerdictWords = {
  dismissed: 'Ignoré',
  states: {
    dangerous: 'Danger',
    erroring: 'En erreur',
    stuck: 'Bloqué',
    waiting: 'En attente',
    done: 'Terminé',
    running: 'En cours',
    idle: 'Inactif',
  },
  reasons: {
    destructive: ({ who, probably }) => ({
      headline: `${who} veut${maybe(probably)} lancer une commande destructrice`,
      lead: `Une commande destructrice attend${maybe(probably)} votre accord`,
    }),
    approval: ({ who, probably, call }) => ({
      headline: `${who} attend${maybe(probably)} votre accord`,
      lead: `Attend${maybe(probably)} votre accord${call ? '' : ' (commande non visible)'}`,
    }),
    question: ({ who, probably }) => ({
      headline: `${who} a${maybe(probably)} une question pour vous`,
      lead: `Attend${maybe(probably)} votre réponse`,
    }),
    plan: ({ who, probably }) => ({
      headline: `${who} a${maybe(probably)} un plan à vous soumettre`,
      lead: `Attend${maybe(probably)} votre avis sur son plan`,
    }),
    'handed-back': ({ who, job, turn, noReply }) =>
      noReply
        ? { headline: `${who} s’est arrêté sans répondre`, lead: 'Le tour s’est terminé sans réponse' }
        : job
          ? {
              headline: `${who} a répondu ; \`${job}\` tourne encore`,
              lead: `A répondu ; « ${job} » tourne encore`,
            }
          : {
              headline: `${who} a terminé${turn && `, en ${turn}`}`,
              lead: turn ? `A pris ${turn}` : 'Terminé',
            },
    died: ({ who }) => ({
      headline: `${who} s’est arrêté brutalement`,
      lead: 'Son processus a pris fin au milieu d’un tour',
    }),
    'turn-failed': ({ who, failure, resets }) => ({
      headline: `${who} s’est arrêté : ${FAILURES[failure]}${resets && ` jusqu’à ${resets}`}`,
      lead: `Arrêté (${FAILURES[failure]}${resets && ` jusqu’à ${resets}`})`,
    }),
    retrying: ({ who, count, failure }) => ({
      headline: `${who} réessaie sans succès : ${FAILURES[failure]}`,
      lead: `${count} nouvelles tentatives sans réponse du modèle`,
    }),
    failing: ({ who, count }) => ({
      headline: `${who} enchaîne les échecs`,
      lead: `Ses ${count} derniers appels ont échoué`,
    }),
    'tool-overdue': ({ who, call, limit, editor }) =>
      editor
        ? {
            headline: `${who} est bloqué dans un éditeur`,
            lead: `Une commande attend dans ${editor}, où personne ne peut taper`,
            sentence: call && `\`${call}\` attend dans ${editor}, où personne ne peut taper`,
          }
        : {
            headline: `${who} a un appel qui dure trop longtemps`,
            lead: `Un appel tourne depuis plus de ${limit}`,
            sentence: call && `\`${call}\` tourne depuis plus de ${limit}`,
          },
    loop: ({ who, call, count, cycle, restartedBy }) => ({
      headline: `${who} tourne en rond`,
      ...(restartedBy
        ? {
            lead: {
              continuation: `A été relancé ${count} fois, sans rien faire de nouveau`,
              compaction: `A refait le même travail après chacun de ${count} compactages`,
            }[restartedBy],
          }
        : cycle > 1
          ? { lead: `A répété ${count} fois les ${cycle} mêmes appels, avec les mêmes résultats` }
          : {
              lead: `A lancé ${count} fois le même appel, avec le même résultat`,
              sentence: call && `A lancé \`${call}\` ${count} fois, avec le même résultat`,
            }),
    }),
    silent: ({ who, limit }) => ({
      headline: `${who} ne donne plus signe de vie`,
      lead: `Le modèle n’avance plus depuis plus de ${limit}`,
    }),
    'wake-overdue': ({ who, goesOn }) => ({
      headline: `${who} ne s’est pas réveillé`,
      lead: `Devait reprendre tout seul (${goesOn})`,
    }),
    scheduled: ({ who, goesOn }) => ({
      headline: `${who} reprendra tout seul`,
      lead: `Reprendra tout seul (${goesOn})`,
    }),
    background: ({ who, goesOn }) => ({
      headline: `${who} travaille en arrière-plan`,
      lead: goesOn ? `Guette des événements (échéance : ${goesOn})` : 'Attend une tâche en arrière-plan',
    }),
    tool: ({ who }) => ({ headline: `${who} exécute un outil`, lead: 'Exécute un outil' }),
    working: ({ who }) => ({ headline: `${who} travaille`, lead: 'Le modèle travaille' }),
    closed: ({ who }) => ({ headline: `${who} a été fermé`, lead: 'La session a été fermée' }),
    expired: ({ who }) => ({ headline: `${who} est inactif`, lead: 'Rien ne s’est passé depuis longtemps' }),
    interrupted: ({ who }) => ({ headline: `${who} a été interrompu`, lead: 'Le tour a été interrompu' }),
    unattended: ({ who }) => ({
      headline: `${who} n’attend rien de vous`,
      lead: 'Son dernier tour était automatique ou importé',
    }),
    unknown: ({ who }) => ({
      headline: `${who} a peut-être terminé`,
      lead: 'Le journal n’indique pas si le tour est terminé',
    }),
  },
  limitReset: ({ who, resets }) => ({
    headline: `${who} peut reprendre : sa limite est renouvelée`,
    lead: `Limite renouvelée à ${resets}. Dites-lui de continuer`,
  }),
  nearLimit: (agent, percent, resets) =>
    `${agent} a utilisé ${percent}\u00a0% de sa limite (renouvellement : ${resets})`,
  unchecked: {
    'too-long': ' (commande trop longue pour être vérifiée)',
    'no-parser': ' (PowerShell n’a pas pu être vérifié)',
  },
  subagentOf: (project) => `Un sous-agent de ${project}`,
  inSubagent: (label, sentence) => `Sous-agent${label && ` « ${label} »`} · ${sentence}`,
  quoting: (lead, quote) => `${lead} : ${quote}`,
  nextSteps: {
    quota: 'Rechargez ou attendez le renouvellement, puis dites-lui de continuer.',
    'rate-limit': 'Patientez un instant, puis dites-lui de continuer.',
    overloaded: 'Patientez ou changez de modèle, puis dites-lui de continuer.',
    network: 'Vérifiez votre connexion, puis dites-lui de continuer.',
    access: 'Vérifiez votre clé ou reconnectez-vous, puis dites-lui de continuer.',
    context: 'Compactez la conversation, ou ouvrez une nouvelle session.',
    'output-limit': 'Dites-lui de continuer, ou découpez la tâche.',
    other: 'Examinez l’erreur, puis dites-lui de continuer.',
    model: 'Interrompez-le, puis dites-lui de continuer.',
    tool: 'Voyez s’il attend une saisie, et interrompez-le s’il est figé.',
    task: 'Interrompez-le, et suggérez une autre approche.',
    process: 'Reprenez la session pour continuer.',
    retrying: 'Cela peut se rétablir seul. Sinon, vérifiez votre connexion ou changez de modèle.',
  },
}
