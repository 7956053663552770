import type { TrayWords } from '../en/tray.ts'
import { formatCount } from '../format.ts'

export const zh: TrayWords = {
  demoName: 'Beckon 演示',
  nothingRunning: '暂时不需要你处理',
  running: (count) => `${formatCount(count, 'zh')} 个会话正在运行`,
  othersNeedYou: (count) => `另有 ${formatCount(count, 'zh')} 个会话需要你`,
  problems: (count) => `Beckon 有 ${formatCount(count, 'zh')} 个问题`,
  moreSessions: (count) => `还有 ${formatCount(count, 'zh')} 个会话…`,
  open: '打开',
  snooze: '暂停通知',
  snoozedUntil: (time) => `通知暂停至 ${time}`,
  snoozeChoices: { '30m': '30 分钟', '2h': '2 小时', tomorrow: '直到明天', off: '恢复通知' },
  settings: '设置…',
  quit: '退出',
  test: { title: '通知正常', body: '代理需要你时，Beckon 会这样通知你。' },
  started: 'Beckon 已在托盘中。再次运行可打开窗口，按 Ctrl+C 退出。',
  cannotStart: (why) => `Beckon 无法启动：${why}`,
  alreadyRunning: 'Beckon 已在运行，并已打开窗口。',
  demoStarted: '请留意托盘中的圆点，约需一分钟。会话由脚本生成，不会执行任何命令。',
}
