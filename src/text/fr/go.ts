import type { GoWords } from '../en/go.ts'

export const fr: GoWords = {
  nothingNeedsYou: 'Aucune session n’a besoin de vous.',
  noSuchSession: (name) =>
    `Aucune session récente n’a «\u00a0${name}\u00a0» pour identifiant, projet ou branche. \`beckon status\` en donne la liste.`,
  ambiguous: (name, count, list) =>
    `«\u00a0${name}\u00a0» désigne ${count} sessions. Donnez l’un de leurs identifiants\u00a0: ${list}`,
  shortcut: {
    heading: 'Raccourci',
    intro:
      'Depuis n’importe quel programme, ces touches mènent à la session la plus urgente, puis à la suivante. Super est la touche Windows ou Commande. Laissez le champ vide pour n’avoir aucun raccourci.',
    unavailable:
      'Sous Wayland, seul le bureau peut définir un raccourci. Dans ses réglages du clavier, associez-en un à la commande «\u00a0beckon go\u00a0».',
    isOn: (keys) => `${keys} est actif.`,
    isTaken: (keys) => `Un autre programme utilise déjà ${keys}. Choisissez d’autres touches.`,
    isOff: 'Il n’y a pas de raccourci.',
  },
  where: {
    host: (host) => `Elle s’exécute sur ${host}.`,
    link: (link) => `Elle est toujours ouverte, à l’adresse ${link}`,
    pane: (program, address) => `Elle est toujours ouverte, dans le panneau ${program} ${address}.`,
    terminal: (tty, pid) => `Elle est toujours ouverte, dans le terminal ${tty} (processus ${pid}).`,
    process: (pid) => `Elle est toujours ouverte, dans le processus ${pid}.`,
    alive: 'Elle est toujours ouverte, mais sa fenêtre est introuvable.',
    unknown: 'Sa fenêtre est introuvable.',
    gone: 'Elle est terminée.',
  },
  resume: 'Pour la reprendre, lancez\u00a0:',
  resumeIfEnded: 'Si vous l’avez fermée, reprenez-la avec\u00a0:',
}
