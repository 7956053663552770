import type { GoWords } from '../en/go.ts'

export const zh: GoWords = {
  nothingNeedsYou: '没有会话需要你。',
  noSuchSession: (name) => `最近没有 ID、项目或分支为“${name}”的会话。\`beckon status\` 可以列出会话。`,
  ambiguous: (name, count, list) => `“${name}”对应 ${count} 个会话。请给出其中一个的 ID：${list}`,
  where: {
    host: (host) => `它在 ${host} 上运行。`,
    link: (link) => `它仍在运行，地址是 ${link}`,
    pane: (program, address) => `它仍在运行，位于 ${program} 窗格 ${address}。`,
    terminal: (tty, pid) => `它仍在运行，位于终端 ${tty}（进程 ${pid}）。`,
    process: (pid) => `它仍在运行，进程号为 ${pid}。`,
    alive: '它仍在运行，但找不到它的窗口。',
    unknown: '找不到它的窗口。',
    gone: '它已结束。',
  },
  resume: '要恢复它，请运行：',
  resumeIfEnded: '如果你已将它关闭，可以这样恢复：',
}
