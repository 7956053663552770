import type { SidecarWords } from './words.ts'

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
    badAnswer:
      'Les réponses du modèle n’ont pas la forme demandée. Changez de modèle, ou augmentez sidecar.maxTokens',
  },
  note: {
    label: 'Note',
    fork: 'Bifurcation',
    unsure: 'Peu sûr',
    because: (reason) => `Pourquoi\u00a0: ${reason}`,
    chose: (chosen, alternative) => `Choisi\u00a0: ${chosen}. Écarté\u00a0: ${alternative}`,
    next: (call, intent) => `Ensuite\u00a0: ${call}${intent && ` (${intent})`}`,
    anchor: (position, count) => `Indice ${position} sur ${count}`,
    hitRate: (hit, baseline, count) =>
      `Le modèle obtient ${hit} sur ${count === 1 ? 'sa dernière prédiction' : `ses ${count} dernières prédictions`}. Toujours parier sur l’appel précédent donne ${baseline}.`,
  },
  offer: {
    question: 'Ajouter les notes d’un second modèle\u00a0?',
    sends: (host) =>
      `Envoie à ${host} l’objectif, les commandes et chemins récents et un extrait du raisonnement, secrets masqués. Ni fichiers ni sorties d’outils.`,
    costAtDeepSeek: (tokens, flash, pro) =>
      `Jusqu’à ${tokens} de jetons par jour sur votre clé\u00a0: environ ${flash}, ou ${pro} avec le modèle Pro.`,
    costElsewhere: (tokens) => `Jusqu’à ${tokens} de jetons par jour, au tarif de ce serveur s’il en a un.`,
    accept: 'Configurer…',
    decline: 'Non merci',
  },
  settings: {
    heading: 'Notes d’un second modèle',
    on: 'Prendre des notes',
    provider: 'Fournisseur',
    key: 'Clé d’API',
    spent: (tokens) => `Utilisés aujourd’hui\u00a0: ${tokens}.`,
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
