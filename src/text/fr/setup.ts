import type { SetupWords } from '../en/setup.ts'

export const fr: SetupWords = {
  noSuchAgent: (name, known) => `il n’y a pas d’agent « ${name} ». Choisissez parmi : ${known}`,
  noAgents: (known) => `aucun dossier d’agent n’a été trouvé. Pour en configurer un, nommez-le : ${known}`,
  noHooks: {
    'no-bridge': (agent) =>
      `Pas de hooks pour ${agent} : sa passerelle de hooks n’est pas installée, et il ne démarrerait pas sans elle. Relancez cette commande après avoir démarré une version qui l’inclut.`,
    'opens-windows': (agent) =>
      `Pas de hooks pour ${agent} : sous Windows, son serveur d’arrière-plan ouvrirait une console pour chacun. Les alertes n’en ont pas besoin.`,
  },
  unsupported: {
    'no-bridge': 'aucune passerelle de hooks n’est installée',
    'opens-windows': 'ils ouvriraient des consoles',
  },
  question: 'Appliquer ces modifications ? [o/N] ',
  yes: ['o', 'oui', 'y', 'yes'],
  nothingChanged: 'Rien n’a été modifié.',
  nothingToDo: { add: 'Déjà configuré. Rien à modifier.', remove: 'Non configuré. Rien à modifier.' },
  created: (path) => `${path} créé`,
  changed: (path, backup) => `${path} modifié (sauvegarde : ${backup})`,
  deleted: (path) => `${path} supprimé : il ne contenait rien d’autre`,
  leftAlone: (path, why) => `${path} laissé tel quel : ${why}`,
  changedMeanwhile: 'il a changé depuis l’affichage des différences. Relancez la commande.',
  conflicts: {
    unexpected: (key) => `${key} n’a pas une forme modifiable sans risque`,
    'name-taken': (where) => `une autre entrée porte déjà le nom de Beckon (${where})`,
  },
  restart: (agent) => `Redémarrez ${agent} pour que cela prenne effet.`,
  trust: (agent) =>
    `${agent} affichera alors « Hooks need review ». Les hooks de Beckon ne s’exécutent qu’une fois approuvés par vous.`,
  title: 'Serveur MCP et hooks',
  parts: { server: 'serveur MCP', hooks: 'hooks' },
  states: {
    'set-up': () => 'configuré',
    'not-set-up': () => 'non configuré',
    unsupported: (why) => why,
    'path-gone': (path, command) => `${path} n’existe plus ; lancez \`${command}\``,
    unreadable: (why) => `illisible : ${why}`,
  },
}
