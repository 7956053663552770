import type { GoWords } from '../en/go.ts'

export const fr: GoWords = {
  nothingNeedsYou: 'Aucune session n’a besoin de vous.',
  noSuchSession: (name) =>
    `Aucune session récente n’a «\u00a0${name}\u00a0» pour identifiant, projet ou branche. \`beckon status\` en donne la liste.`,
  ambiguous: (name, count, list) =>
    `«\u00a0${name}\u00a0» désigne ${count} sessions. Donnez l’un de leurs identifiants\u00a0: ${list}`,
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
