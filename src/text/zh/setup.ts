import type { SetupWords } from '../en/setup.ts'

export const zh: SetupWords = {
  noSuchAgent: (name, known) => `没有名为“${name}”的智能体。可选：${known}`,
  noAgents: (known) => `未找到任何智能体的文件夹。如仍要设置，请指定名称：${known}`,
  noHooks: {
    'no-bridge': (agent) =>
      `不为 ${agent} 添加钩子：未安装钩子桥接插件，缺少它会导致无法启动。请在启动过带有该插件的版本后再次运行。`,
    'opens-windows': (agent) =>
      `不为 ${agent} 添加钩子：在 Windows 上，它的后台服务会为每个钩子打开一个控制台窗口。提醒功能不需要钩子。`,
  },
  unsupported: { 'no-bridge': '未安装钩子桥接插件', 'opens-windows': '钩子会打开控制台窗口' },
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
    unsupported: (why) => why,
    'path-gone': (path, command) => `${path} 已不存在；请运行 \`${command}\``,
    unreadable: (why) => `无法读取：${why}`,
  },
}
