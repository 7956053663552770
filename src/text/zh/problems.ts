import type { Advice } from '../en/problems.ts'

const NEEDS_WEB_ASSEMBLY =
  'Beckon 需要 WebAssembly 才能完成此操作。请取消虚拟内存限制（ulimit -v），然后重启 Beckon。'

export const zh: Advice = {
  unreadable: ['无法读取某个日志或文件夹', '请确认它存在，且你有读取权限。'],
  corrupt: ['已跳过日志中损坏的部分', '其余内容已读取，但建议查看一下该会话。'],
  oversized: ['已跳过超过 32 MB 的条目', '日志的其余内容已读取。'],
  'powershell-unchecked': ['无法检查 PowerShell 命令，破坏性命令不会显示为红色', NEEDS_WEB_ASSEMBLY],
  'compressed-unreadable': ['无法读取压缩的日志，因此无法监视该会话', NEEDS_WEB_ASSEMBLY],
  headerless: ['某个日志缺少标明会话的首行', '无法监视该会话。'],
  'unknown-format': ['某个日志的格式未知', '请更新 Beckon。在此之前无法监视该会话。'],
  'not-understood': ['无法识别该版本的代理', '请更新 Beckon。在此之前可能缺少它的状态判断。'],
  'database-store': ['该代理把会话存在数据库中，Beckon 无法读取', '将代理改为写日志文件后即可监视。'],
  'root-missing': ['设置中指定的文件夹不存在', '请挂载它，或修改设置中的“roots”。'],
  'process-list': [
    '无法列出正在运行的程序，或列出很慢',
    '提醒照常发出，但代理崩溃可能不会被发现。请检查 ps（Windows 上为 PowerShell）能否运行。',
  ],
  'root-not-answering': [
    '某个文件夹没有响应，其中的会话未被监视',
    '请检查它的挂载。恢复响应后 Beckon 会继续。',
  ],
  orphan: ['有子智能体正在工作，但其会话的日志已丢失', '它未被监视。请检查它是否在等你。'],
  'watch-failed': [
    '无法监听某个文件夹，已改为轮询',
    '提醒可能稍有延迟。在 Linux 上可调高 fs.inotify.max_user_watches。',
  ],
  'settings-unreadable': ['无法读取设置文件', '请修正或删除它。Beckon 不会改动该文件。'],
  'bad-setting': ['某项设置无效，已被忽略', '请在设置文件中修正。'],
  'cannot-save': ['Beckon 无法保存自己的文件', '请检查剩余空间和文件夹权限。'],
  'no-tray': [
    '未找到系统托盘，圆点可能无法显示',
    '在 GNOME 上请启用 AppIndicator 扩展，在其他桌面上请为面板添加托盘，然后重启 Beckon。在此之前通知仍会送达，再次运行 Beckon 可打开窗口。',
  ],
  'notifications-failed': ['无法显示通知', '请在系统设置中允许通知，然后发送测试通知。圆点仍正常工作。'],
  'shortcut-taken': ['快捷键不起作用，因为其他程序占用了这组按键', '请在设置中换一组按键。'],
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
