import type { Problem, ProblemCode } from '../engine/snapshot.ts'
import { formatCount } from './format.ts'
import type { Language, Translated } from './language.ts'
import { excerpt } from './visible.ts'

type Advice = Record<ProblemCode, [what: string, next: string]>

const en: Advice = {
  unreadable: ['A log or folder cannot be read', 'Check that it exists and that you may read it.'],
  corrupt: ['Damaged parts of a log were skipped', 'The rest was read. Check on that session.'],
  oversized: ['Entries over 32 MB were skipped', 'The rest of the log was read.'],
  headerless: ['A log has lost its first line, which names its session', 'That session cannot be watched.'],
  'unknown-format': [
    'A log is in an unknown format',
    'Update Beckon. Until then this session is not watched.',
  ],
  'not-understood': [
    'This version of the agent is not understood',
    'Update Beckon. Until then its verdicts may be missing.',
  ],
  'database-store': [
    'The agent keeps sessions in a database, which Beckon cannot read',
    'Switch the agent to log files to have them watched.',
  ],
  'root-missing': [
    'A folder named in the settings is missing',
    'Mount it, or correct “roots” in the settings.',
  ],
  'watch-failed': [
    'A log or folder cannot be watched, so it is polled',
    'Alarms may come a little later. On Linux, raise fs.inotify.max_user_watches.',
  ],
  'settings-unreadable': [
    'The settings file cannot be read',
    'Correct or delete it. Beckon leaves it as it is.',
  ],
  'bad-setting': ['A setting is not valid, and is ignored', 'Correct it in the settings file.'],
  'cannot-save': ['Beckon cannot save its own files', 'Check the free space and the folder’s permissions.'],
  'notifications-failed': [
    'Notifications cannot be shown',
    'Allow them in your system’s settings, then send a test. The dot still works.',
  ],
  'phone-failed': ['An alert did not reach your phone', 'Check the ntfy server, topic and token.'],
  'on-alert-failed': ['The “onAlert” program failed', 'Check its path, and that it runs by itself.'],
  'remote-unreachable': [
    'A machine cannot be reached, so its sessions are not watched',
    'Check that ssh logs in without a prompt and finds beckon there. Beckon keeps trying.',
  ],
  'remote-invalid': [
    'A machine sent output that is not understood',
    'Install the same Beckon version on both.',
  ],
  'sidecar-stopped': ['The sidecar model has stopped', 'Verdicts are not affected.'],
  internal: ['Beckon ran into an error of its own', 'Restart it, and report the error if it comes back.'],
}

const zh: Advice = {
  unreadable: ['无法读取某个日志或文件夹', '请确认它存在，且你有读取权限。'],
  corrupt: ['已跳过日志中损坏的部分', '其余内容已读取，但建议查看一下该会话。'],
  oversized: ['已跳过超过 32 MB 的条目', '日志的其余内容已读取。'],
  headerless: ['某个日志缺少标明会话的首行', '无法监视该会话。'],
  'unknown-format': ['某个日志的格式未知', '请更新 Beckon。在此之前无法监视该会话。'],
  'not-understood': ['无法识别该版本的代理', '请更新 Beckon。在此之前可能缺少它的状态判断。'],
  'database-store': ['该代理把会话存在数据库中，Beckon 无法读取', '将代理改为写日志文件后即可监视。'],
  'root-missing': ['设置中指定的文件夹不存在', '请挂载它，或修改设置中的“roots”。'],
  'watch-failed': [
    '无法监听某个文件夹，已改为轮询',
    '提醒可能稍有延迟。在 Linux 上可调高 fs.inotify.max_user_watches。',
  ],
  'settings-unreadable': ['无法读取设置文件', '请修正或删除它。Beckon 不会改动该文件。'],
  'bad-setting': ['某项设置无效，已被忽略', '请在设置文件中修正。'],
  'cannot-save': ['Beckon 无法保存自己的文件', '请检查剩余空间和文件夹权限。'],
  'notifications-failed': ['无法显示通知', '请在系统设置中允许通知，然后发送测试通知。圆点仍正常工作。'],
  'phone-failed': ['提醒未能发送到手机', '请检查 ntfy 的服务器、主题和令牌。'],
  'on-alert-failed': ['“onAlert”程序运行失败', '请检查它的路径，并确认它能单独运行。'],
  'remote-unreachable': [
    '无法连接某台机器，其会话未被监视',
    '请确认 ssh 无需交互即可登录，且能在那里找到 beckon。Beckon 会继续重试。',
  ],
  'remote-invalid': ['某台机器发来了无法识别的输出', '请在两台机器上安装相同版本的 Beckon。'],
  'sidecar-stopped': ['旁路模型已停止', '状态判断不受影响。'],
  internal: ['Beckon 自身发生错误', '请重启；若再次出现，请报告该错误。'],
}

const fr: Advice = {
  unreadable: ['Un journal ou un dossier est illisible', 'Vérifiez qu’il existe et que vous pouvez le lire.'],
  corrupt: [
    'Des passages abîmés d’un journal ont été ignorés',
    'Le reste a été lu, mais cette session mérite un coup d’œil.',
  ],
  oversized: ['Des entrées de plus de 32 Mo ont été ignorées', 'Le reste du journal a été lu.'],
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
  'notifications-failed': [
    'Les notifications ne s’affichent pas',
    'Autorisez-les dans les réglages du système, puis faites un essai. Le point fonctionne toujours.',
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

const ADVICE: Translated<Advice> = { en, zh, fr }
const PART_LIMIT = 300

/** Every member is one line, safe for a terminal, menu or page. */
export interface ProblemText {
  what: string
  /** The host, path, setting and the system's own words, as far as they are known. May be empty. */
  where: string
  next: string
  /** All three together. */
  line: string
}

export function describeProblem(problem: Problem, language: Language): ProblemText {
  const { code, count = 1, host, agent, path, key, detail } = problem
  const [summary, next] = ADVICE[language][code]
  const what = count > 1 ? `${summary}\u00a0(×${formatCount(count, language)})` : summary
  const where = [host, path ?? agent, key, detail]
    .flatMap((part) => (part ? excerpt(part, PART_LIMIT) : []))
    .join(' · ')
  return { what, where, next, line: [what, where, next].filter(Boolean).join(' — ') }
}
