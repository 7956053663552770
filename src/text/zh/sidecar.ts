import type { SidecarWords } from '../notes/words.ts'

export const zh: SidecarWords = {
  trouble: {
    noKey: '设置和环境变量中都没有可用的密钥',
    keyRefused: '密钥被拒绝',
    redirected: '该接口要求重定向，Beckon 不会跟随。请把最终地址填入 sidecar.baseUrl',
    noModel: '请在 sidecar.model 中指定模型',
    refused: '请求被拒绝。Beckon 将在 10 分钟后重试',
    budget: '今天的词元预算已用完，午夜后恢复',
    busy: '该接口繁忙或出错。Beckon 稍后会重试',
    unreachable: '该接口没有响应。Beckon 稍后会重试',
    badAnswer: '模型的回答不符合要求的格式。请换一个模型',
    cutOff: '模型的回答在词元上限处被截断。请调高 sidecar.maxTokens，或换用不先推理的模型',
  },
  note: {
    label: '笔记',
    fork: '分岔',
    unsure: '把握不大',
    because: (reason) => `原因：${reason}`,
    chose: (chosen, alternative) => `选择：${chosen}；放弃：${alternative}`,
    next: (call, intent) => `下一步：${call}${intent && `（${intent}）`}`,
    anchor: (position) => `依据 ${position}`,
    hitRate: (hit, baseline, count) =>
      `模型最近 ${count} 次预测的命中率为 ${hit}；总是猜上一次调用则为 ${baseline}。`,
  },
  offer: {
    question: '让另一个模型来记笔记？',
    sends: (host) => `会把你的提示、最近的命令和部分推理发送到 ${host}，密钥已遮盖。`,
    costAtDeepSeek: (tokens, flash, pro) => `每天最多 ${tokens} 词元，约 ${flash}（Pro 模型约 ${pro}）。`,
    costElsewhere: (tokens) => `每天最多 ${tokens} 词元，是否收费取决于该服务器。`,
    accept: '去设置…',
    decline: '不用了',
  },
  settings: {
    heading: '旁路模型',
    intro: '由另一个模型记下每个会话在做什么、为什么、下一步是什么。它不会改变任何状态判断。',
    provider: '提供方',
    turnOn: '开启',
    isOn: (tokens) => `已开启。今天已用 ${tokens} 词元。`,
    isOff: '已关闭，不发送任何内容。',
  },
  preview: {
    nothing: (name) => `${name} 中没有可发送的提示或调用。`,
    modelUnsure: '未设置 sidecar.model，实际使用的模型取决于该接口提供哪些模型。',
    muted: '该项目已静音，不会为它发出任何请求。',
    notSent: '未发送任何内容。',
  },
  estimate: {
    noWork: '这些日志中没有可用于估算的工作时间。',
    basis: (sessions, hours) => `${sessions} 个会话，共 ${hours} 个工作小时。每 8 个工作小时：`,
    requests: (count) => `${count} 次请求`,
    input: (tokens) => `约 ${tokens} 个输入词元`,
    output: (tokens) => `最多 ${tokens} 个输出词元`,
  },
}
