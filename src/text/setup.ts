import type { Language, Translated } from './language.ts'

const en = {
  noSuchAgent: (name: string, known: string) => `there is no agent “${name}”. Use one of: ${known}`,
  noAgents: (known: string) => `no agent’s folder was found. To set one up anyway, name it: ${known}`,
  noHooks: (agent: string) =>
    `${agent} gets no hooks: its hook bridge is not installed, and it would not start without it. Run this again once you have started a release that has one.`,
  question: 'Make these changes? [y/N] ',
  yes: ['y', 'yes'],
  nothingChanged: 'Nothing was changed.',
  nothingToDo: { add: 'Already set up. Nothing to change.', remove: 'Not set up. Nothing to change.' },
  created: (path: string) => `Created ${path}`,
  changed: (path: string, backup: string) => `Changed ${path} (backup: ${backup})`,
  deleted: (path: string) => `Deleted ${path}, which held nothing else`,
  leftAlone: (path: string, why: string) => `left ${path} alone: ${why}`,
  changedMeanwhile: 'it changed after the diff was shown. Run the command again.',
  conflicts: {
    unexpected: (key: string) => `${key} is not in a form that can be edited safely`,
    'name-taken': (where: string) => `another entry already has Beckon’s name (${where})`,
  },
  restart: (agent: string) => `Restart ${agent} for this to take effect.`,
  trust: (agent: string) =>
    `${agent} will then show “Hooks need review”. Beckon’s hooks run only once you trust them there.`,
  title: 'MCP server and hooks',
  parts: { server: 'MCP server', hooks: 'hooks' },
  states: {
    'set-up': () => 'set up',
    'not-set-up': () => 'not set up',
    unsupported: () => 'no hook bridge is installed',
    'path-gone': (path: string, command: string) => `${path} no longer exists; run \`${command}\``,
    unreadable: (why: string) => `cannot be read: ${why}`,
  },
}

export type SetupWords = typeof en

const WORDS: Translated<SetupWords> = {
  en,
  zh: {
    noSuchAgent: (name, known) => `没有名为“${name}”的智能体。可选：${known}`,
    noAgents: (known) => `未找到任何智能体的文件夹。如仍要设置，请指定名称：${known}`,
    noHooks: (agent) =>
      `不为 ${agent} 添加钩子：未安装钩子桥接插件，缺少它会导致无法启动。请在启动过带有该插件的版本后再次运行。`,
    question: '应用这些更改吗？[y/N] ',
    yes: ['y', 'yes', '是'],
    nothingChanged: '未做任何更改。',
    nothingToDo: { add: '已设置，无需更改。', remove: '尚未设置，无需更改。' },
    created: (path) => `已创建 ${path}`,
    changed: (path, backup) => `已更改 ${path}（备份：${backup}）`,
    deleted: (path) => `已删除 ${path}（其中没有其他内容）`,
    leftAlone: (path, why) => `未改动 ${path}：${why}`,
    changedMeanwhile: '显示差异后该文件又有变动。请重新运行此命令。',
    conflicts: {
      unexpected: (key) => `${key} 的形式无法安全编辑`,
      'name-taken': (where) => `另一条目已占用 Beckon 的名称（${where}）`,
    },
    restart: (agent) => `重启 ${agent} 后生效。`,
    trust: (agent) => `届时 ${agent} 会显示“Hooks need review”。你在那里选择信任后，Beckon 的钩子才会运行。`,
    title: 'MCP 服务器与钩子',
    parts: { server: 'MCP 服务器', hooks: '钩子' },
    states: {
      'set-up': () => '已设置',
      'not-set-up': () => '未设置',
      unsupported: () => '未安装钩子桥接插件',
      'path-gone': (path, command) => `${path} 已不存在；请运行 \`${command}\``,
      unreadable: (why) => `无法读取：${why}`,
    },
  },
  fr: {
    noSuchAgent: (name, known) => `il n’y a pas d’agent « ${name} ». Choisissez parmi : ${known}`,
    noAgents: (known) => `aucun dossier d’agent n’a été trouvé. Pour en configurer un, nommez-le : ${known}`,
    noHooks: (agent) =>
      `Pas de hooks pour ${agent} : sa passerelle de hooks n’est pas installée, et il ne démarrerait pas sans elle. Relancez cette commande après avoir démarré une version qui l’inclut.`,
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
      unsupported: () => 'aucune passerelle de hooks n’est installée',
      'path-gone': (path, command) => `${path} n’existe plus ; lancez \`${command}\``,
      unreadable: (why) => `illisible : ${why}`,
    },
  },
}

export const setupWords = (language: Language): SetupWords => WORDS[language]
