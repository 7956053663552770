import type { AlertWords } from '../en/alerts.ts'

export const zh: AlertWords = {
  needsYou: (project) => `${project} 需要你处理`,
  manyNeedYou: (count) => `${count} 个会话需要你处理`,
  andMore: (count) => `另有 ${count} 个`,
  phoneTest: '这是一条测试消息。提醒将发送到这里。',
  watching: '正在监视会话。按 Ctrl+C 停止。',
  badTimeout: (given) => `--timeout 需要一个秒数（最大 2000000），而不是“${given}”。`,
}
