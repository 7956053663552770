import type { GoWords } from '../en/go.ts'

export const zh: GoWords = {
  nothingNeedsYou: '没有会话需要你。',
  noSuchSession: (name) => `最近没有 ID、项目或分支为“${name}”的会话。\`beckon status\` 可以列出会话。`,
  ambiguous: (name, count, list) => `“${name}”对应 ${count} 个会话。请给出其中一个的 ID：${list}`,
  shortcut: {
    heading: '快捷键',
    intro:
      '在任何程序中按下这组按键，即可前往最需要你的会话，再按一次前往下一个。Super 指 Windows 键或 Command 键。留空则不使用快捷键。',
    unavailable: '在 Wayland 上，只有桌面才能设置快捷键。请在桌面的键盘设置中为命令“beckon go”指定快捷键。',
    isOn: (keys) => `${keys} 已启用。`,
    isTaken: (keys) => `其他程序已占用 ${keys}。请换一组按键。`,
    isOff: '未设置快捷键。',
  },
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
