import type { Advice } from '../en/problems.ts'

const NEEDS_WEB_ASSEMBLY =
  'Beckon a besoin de WebAssembly pour cela. Levez toute limite de mémoire virtuelle (ulimit -v), puis relancez Beckon.'

export const fr: Advice = {
  unreadable: ['Un journal ou un dossier est illisible', 'Vérifiez qu’il existe et que vous pouvez le lire.'],
  corrupt: [
    'Des passages abîmés d’un journal ont été ignorés',
    'Le reste a été lu, mais cette session mérite un coup d’œil.',
  ],
  oversized: ['Des entrées de plus de 32 Mo ont été ignorées', 'Le reste du journal a été lu.'],
  'powershell-unchecked': [
    'Les commandes PowerShell ne peuvent pas être vérifiées, donc aucune ne passe au rouge',
    NEEDS_WEB_ASSEMBLY,
  ],
  'compressed-unreadable': [
    'Un journal compressé est illisible, donc sa session n’est pas suivie',
    NEEDS_WEB_ASSEMBLY,
  ],
  headerless: [
    'Un journal a perdu sa première ligne, qui nomme la session',
    'Cette session ne peut pas être suivie.',
  ],
  'unknown-format': [
    'Un journal est dans un format inconnu',
    'Mettez Beckon à jour. D’ici là, cette session n’est pas suivie.',
  ],
  'not-understood': [
    'Cette version de l’agent n’est pas reconnue',
    'Mettez Beckon à jour. D’ici là, ses verdicts peuvent manquer.',
  ],
  'database-store': [
    'L’agent garde ses sessions dans une base de données que Beckon ne lit pas',
    'Configurez l’agent pour écrire des journaux afin qu’elles soient suivies.',
  ],
  'root-missing': [
    'Un dossier indiqué dans les réglages est introuvable',
    'Montez-le, ou corrigez « roots » dans les réglages.',
  ],
  'process-list': [
    'La liste des programmes en cours est indisponible ou lente',
    'Les alertes continuent, mais le plantage d’un agent peut passer inaperçu. Vérifiez que ps (PowerShell sous Windows) peut s’exécuter.',
  ],
  'root-not-answering': [
    'Un dossier ne répond pas, ses sessions ne sont donc pas suivies',
    'Vérifiez son montage. Beckon reprend dès qu’il répond.',
  ],
  orphan: [
    'Un sous-agent travaille, mais le journal de sa session manque',
    'Il n’est pas suivi. Vérifiez s’il vous attend.',
  ],
  'watch-failed': [
    'Un dossier ne peut pas être surveillé, il est donc relu régulièrement',
    'Les alertes peuvent tarder un peu. Sous Linux, augmentez fs.inotify.max_user_watches.',
  ],
  'settings-unreadable': [
    'Le fichier de réglages est illisible',
    'Corrigez-le ou supprimez-le. Beckon n’y touche pas.',
  ],
  'bad-setting': ['Un réglage est invalide et ignoré', 'Corrigez-le dans le fichier de réglages.'],
  'cannot-save': [
    'Beckon ne peut pas enregistrer ses fichiers',
    'Vérifiez l’espace libre et les droits du dossier.',
  ],
  'no-tray': [
    'Aucune zone de notification n’a été trouvée : le point risque de ne pas s’afficher',
    'Sous GNOME, activez l’extension AppIndicator. Ailleurs, ajoutez une zone de notification au panneau. Redémarrez ensuite Beckon. D’ici là, les notifications arrivent toujours, et lancer Beckon une seconde fois ouvre sa fenêtre.',
  ],
  'notifications-failed': [
    'Les notifications ne s’affichent pas',
    'Autorisez-les dans les réglages du système, puis faites un essai. Le point fonctionne toujours.',
  ],
  'shortcut-taken': [
    'Le raccourci ne fonctionne pas, car un autre programme utilise ses touches',
    'Choisissez d’autres touches dans les réglages.',
  ],
  'phone-failed': [
    'Une alerte n’a pas atteint votre téléphone',
    'Vérifiez le serveur, le sujet et le jeton ntfy.',
  ],
  'on-alert-failed': ['Le programme « onAlert » a échoué', 'Vérifiez son chemin, et qu’il fonctionne seul.'],
  'remote-unreachable': [
    'Une machine est injoignable, ses sessions ne sont donc pas suivies',
    'Vérifiez que ssh s’y connecte sans rien demander et y trouve beckon. Beckon réessaie.',
  ],
  'remote-invalid': [
    'Une machine a envoyé des données non reconnues',
    'Installez la même version de Beckon des deux côtés.',
  ],
  'sidecar-stopped': ['Le modèle auxiliaire s’est arrêté', 'Les verdicts n’en dépendent pas.'],
  internal: ['Beckon a rencontré une erreur interne', 'Relancez-le, et signalez l’erreur si elle revient.'],
}
