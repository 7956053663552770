import type { LaunchWords } from '../en/launch.ts'

export const fr: LaunchWords = {
  downloading: 'Téléchargement d’Electron, nécessaire à l’icône. Cela n’arrive qu’une fois.',
  unsigned: (why) =>
    `Les notifications ne fonctionneront pas : l’application n’a pas pu être signée (${why}).`,
  watchingInstead: (why) => `Surveillance dans ce terminal, car ${why}`,
  noDemo: (why) => `La démo ne peut pas démarrer, car ${why}`,
  noDisplay: 'il n’y a pas d’affichage pour l’icône.',
  deadDisplay: 'l’affichage ne répond pas.',
  noElectron: 'Electron n’est pas installé. Réinstallez Beckon avec ses dépendances homologues.',
  noElectronAt: (path) => `Electron est introuvable à ${path}. Vérifiez ELECTRON_OVERRIDE_DIST_PATH.`,
  downloadFailed: (why) =>
    `Electron n’a pas pu être téléchargé (${why}). Derrière un pare-feu, définissez HTTPS_PROXY ou ELECTRON_MIRROR.`,
  cannotRun: (why) => `Electron n’a pas pu être lancé (${why}).`,
  noLibrary: (library) => `Electron a besoin de ${library}, qui n’est pas installé.`,
  noSandbox: (command) =>
    `ce système empêche Electron de créer son bac à sable. Pour l’autoriser : ${command}`,
}
