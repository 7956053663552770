import type { FailureKind } from '../../engine/events/events.ts'
import type { VerdictWords } from '../verdicts/words.ts'

const FAILURES: Record<FailureKind, string> = {
  quota: '额度已用完',
  'rate-limit': '请求过于频繁',
  overloaded: '服务商过载',
  network: '网络错误',
  access: '密钥或登录被拒绝',
  context: '上下文窗口已满',
  'output-limit': '已达输出上限',
  other: '请求失败',
}

const maybe = (probably: boolean) => (probably ? '可能' : '')

export const zh: VerdictWords = {
  dismissed: '已忽略',
  states: {
    dangerous: '危险',
    erroring: '出错',
    stuck: '卡住',
    waiting: '等待中',
    done: '已完成',
    running: '运行中',
    idle: '空闲',
  },
  reasons: {
    destructive: ({ who, probably }) => ({
      headline: `${who} ${maybe(probably)}想要执行破坏性命令`,
      lead: `${maybe(probably)}正在等你决定是否执行破坏性命令`,
    }),
    approval: ({ who, probably, call }) => ({
      headline: `${who} ${maybe(probably)}正在等你批准`,
      lead: `${maybe(probably)}正在等你批准${call ? '' : '（命令不可见）'}`,
    }),
    question: ({ who, probably }) => ({
      headline: `${who} ${maybe(probably)}有问题要问你`,
      lead: `${maybe(probably)}正在等你回答`,
    }),
    plan: ({ who, probably }) => ({
      headline: `${who} ${maybe(probably)}有一份计划等你审阅`,
      lead: `${maybe(probably)}正在等你审阅计划`,
    }),
    'handed-back': ({ who, job, turn, noReply }) =>
      noReply
        ? { headline: `${who} 已停止，没有回复`, lead: '本轮已结束，但没有回复' }
        : job
          ? { headline: `${who} 已回复；\`${job}\` 仍在运行`, lead: `已回复；“${job}” 仍在运行` }
          : { headline: `${who} 已完成${turn && `，用时${turn}`}`, lead: turn ? `用时${turn}` : '已完成' },
    died: ({ who }) => ({ headline: `${who} 意外终止`, lead: '进程在本轮进行中退出了' }),
    'turn-failed': ({ who, failure, resets }) => ({
      headline: `${who} 已停止：${FAILURES[failure]}${resets && `，${resets} 重置`}`,
      lead: `已停止（${FAILURES[failure]}${resets && `，${resets} 重置`}）`,
    }),
    retrying: ({ who, count, failure }) => ({
      headline: `${who} 正在反复重试：${FAILURES[failure]}`,
      lead: `已重试 ${count} 次，模型仍未响应`,
    }),
    failing: ({ who, count }) => ({ headline: `${who} 连续失败`, lead: `最近 ${count} 次调用均失败` }),
    'tool-overdue': ({ who, call, limit, editor }) =>
      editor
        ? {
            headline: `${who} 卡在了编辑器里`,
            lead: `有一个命令在 ${editor} 中等待，但没人能在那里输入`,
            sentence: call && `\`${call}\` 在 ${editor} 中等待，但没人能在那里输入`,
          }
        : {
            headline: `${who} 有一个调用耗时过长`,
            lead: `有一个调用已运行超过${limit}`,
            sentence: call && `\`${call}\` 已运行超过${limit}`,
          },
    loop: ({ who, call, count, cycle, restartedBy }) => ({
      headline: `${who} 在原地打转`,
      ...(restartedBy
        ? {
            lead: {
              continuation: `被要求继续了 ${count} 次，却没有任何新进展`,
              compaction: `上下文压缩了 ${count} 次，每次之后都重做同样的事`,
            }[restartedBy],
          }
        : cycle > 1
          ? { lead: `同样的 ${cycle} 个调用重复了 ${count} 轮，结果都相同` }
          : {
              lead: `同一调用执行了 ${count} 次，结果都相同`,
              sentence: call && `\`${call}\` 执行了 ${count} 次，结果都相同`,
            }),
    }),
    silent: ({ who, limit }) => ({ headline: `${who} 没有动静了`, lead: `模型已超过${limit}没有进展` }),
    'wake-overdue': ({ who, goesOn }) => ({
      headline: `${who} 没有按时醒来`,
      lead: `本应在 ${goesOn} 自行继续`,
    }),
    scheduled: ({ who, goesOn }) => ({ headline: `${who} 会自行继续`, lead: `将在 ${goesOn} 自行继续` }),
    background: ({ who, goesOn }) => ({
      headline: `${who} 正在后台工作`,
      lead: goesOn ? `正在监视事件，最晚到 ${goesOn}` : '正在等待后台任务',
    }),
    tool: ({ who }) => ({ headline: `${who} 正在运行工具`, lead: '正在运行工具' }),
    working: ({ who }) => ({ headline: `${who} 正在工作`, lead: '模型正在工作' }),
    closed: ({ who }) => ({ headline: `${who} 已关闭`, lead: '会话已关闭' }),
    expired: ({ who }) => ({ headline: `${who} 已无活动`, lead: '已经很久没有动静' }),
    interrupted: ({ who }) => ({ headline: `${who} 已被中断`, lead: '本轮已被中断' }),
    unattended: ({ who }) => ({ headline: `${who} 无需你处理`, lead: '上一轮是自动运行或导入的' }),
    unknown: ({ who }) => ({ headline: `${who} 可能已结束`, lead: '无法从日志判断本轮是否已结束' }),
  },
  limitReset: ({ who, resets }) => ({
    headline: `${who} 可以继续了：限额已重置`,
    lead: `限额已于 ${resets} 重置，让它继续即可`,
  }),
  nearLimit: (agent, percent, resets) => `${agent} 的限额已用 ${percent}%，将于 ${resets} 重置`,
  unchecked: { 'too-long': '（命令过长，无法检查）', 'no-parser': '（无法检查 PowerShell 命令）' },
  subagentOf: (project) => `${project} 的子代理`,
  inSubagent: (label, sentence) => `子代理${label && `“${label}”`} · ${sentence}`,
  quoting: (lead, quote) => `${lead}：${quote}`,
  nextSteps: {
    quota: '充值或等额度重置，然后让它继续。',
    'rate-limit': '稍等片刻，然后让它继续。',
    overloaded: '稍等或换一个模型，然后让它继续。',
    network: '检查网络连接，然后让它继续。',
    access: '检查密钥或重新登录，然后让它继续。',
    context: '压缩对话，或新开一个会话。',
    'output-limit': '让它继续，或把任务拆小。',
    other: '查看错误信息，然后让它继续。',
    model: '先中断，再让它继续。',
    tool: '看看它是否在等待输入；若已卡死，请中断。',
    task: '先中断，再建议它换个思路。',
    process: '恢复会话即可继续。',
    retrying: '它可能会自行恢复；否则请检查网络或换一个模型。',
  },
}
