import type { SidecarWords } from '../notes/words.ts'

export const fr: SidecarWords = {
  trouble: {
    noKey: 'Aucune clé utilisable dans les réglages ni dans l’environnement',
    keyRefused: 'La clé a été refusée',
    redirected: 'Le serveur redirige, et Beckon ne suit pas. Indiquez l’adresse finale dans sidecar.baseUrl',
    noModel: 'Indiquez un modèle dans sidecar.model',
    refused: 'La requête a été refusée. Beckon réessaie dans 10\u00a0min',
    budget: 'Le budget de jetons du jour est épuisé. Les notes reprennent à minuit',
    busy: 'Le serveur est surchargé ou en panne. Beckon réessaiera',
    unreachable: 'Le serveur ne répond pas. Beckon réessaiera',
    badAnswer: 'Les réponses du modèle n’ont pas la forme demandée. Changez de modèle',
    cutOff:
      'La réponse du modèle a été coupée à la limite de jetons. Augmentez sidecar.maxTokens, ou choisissez un modèle sans raisonnement',
  },
  note: {
    label: 'Note',
    fork: 'Bifurcation',
    unsure: 'Peu sûr',
    because: (reason) => `Pourquoi\u00a0: ${reason}`,
    chose: (chosen, alternative) => `Choisi\u00a0: ${chosen}. Écarté\u00a0: ${alternative}`,
    next: (call, intent) => `Ensuite\u00a0: ${call}${intent && ` (${intent})`}`,
    anchor: (position) => `Indice ${position}`,
    hitRate: (hit, baseline, count) =>
      `Le modèle obtient ${hit} sur ${count === 1 ? 'sa dernière prédiction' : `ses ${count} dernières prédictions`}. Toujours parier sur l’appel précédent donne ${baseline}.`,
  },
  offer: {
    question: 'Ajouter les notes d’un second modèle\u00a0?',
    sends: (host) =>
      `Envoie à ${host} votre demande, les commandes récentes et un extrait du raisonnement, clés masquées.`,
    costAtDeepSeek: (tokens, flash, pro) =>
      `Jusqu’à ${flash} environ par jour (${pro} avec Pro), pour ${tokens} jetons.`,
    costElsewhere: (tokens) => `Jusqu’à ${tokens} jetons par jour, au tarif de ce serveur s’il en a un.`,
    accept: 'Configurer…',
    decline: 'Non merci',
  },
  settings: {
    heading: 'Modèle auxiliaire',
    intro:
      'Un second modèle note ce que fait chaque session, pourquoi, et ce qui va suivre. Il ne change jamais un verdict.',
    provider: 'Fournisseur',
    turnOn: 'Activer',
    isOn: (tokens) => `Activé. Jetons utilisés aujourd’hui\u00a0: ${tokens}.`,
    isOff: 'Désactivé. Rien n’est envoyé.',
  },
  preview: {
    nothing: (name) => `${name} ne contient ni demande ni appel à envoyer.`,
    modelUnsure: 'sidecar.model n’est pas défini\u00a0: le modèle dépend de ce que propose le serveur.',
    muted: 'Ce projet est en sourdine\u00a0: aucune requête n’est faite pour lui.',
    notSent: 'Rien n’a été envoyé.',
  },
  estimate: {
    noWork: 'Ces journaux ne contiennent aucun temps de travail sur lequel estimer.',
    basis: (sessions, hours) =>
      `Sessions\u00a0: ${sessions}. Heures de travail\u00a0: ${hours}. Pour 8 heures de travail\u00a0:`,
    requests: (count) => `${count} requêtes`,
    input: (tokens) => `environ ${tokens} jetons en entrée`,
    output: (tokens) => `au plus ${tokens} jetons en sortie`,
  },
}
