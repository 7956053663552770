export const en = {
  nothingNeedsYou: 'Nothing needs you.',
  noSuchSession: (name: string) =>
    `No recent session has the id, project or branch “${name}”. \`beckon status\` lists them.`,
  ambiguous: (name: string, count: number, list: string) =>
    `“${name}” fits ${count} sessions. Give one of their ids: ${list}`,
  shortcut: {
    heading: 'Shortcut',
    intro:
      'From any program, these keys take you to the session that needs you most, and again to the next. Super is the Windows or Command key. Leave the field empty for no shortcut.',
    unavailable:
      'On Wayland, only the desktop can set a shortcut. In its keyboard settings, give one the command “beckon go”.',
    isOn: (keys: string) => `${keys} is on.`,
    isTaken: (keys: string) => `Another program already uses ${keys}. Choose other keys.`,
    isOff: 'There is no shortcut.',
  },
  where: {
    host: (host: string) => `It runs on ${host}.`,
    link: (link: string) => `It is still open, at ${link}`,
    pane: (program: string, address: string) => `It is still open, in the ${program} pane ${address}.`,
    terminal: (tty: string, pid: number) => `It is still open, in the terminal ${tty} (process ${pid}).`,
    process: (pid: number) => `It is still open, as process ${pid}.`,
    alive: 'It is still open, but its window could not be found.',
    unknown: 'Its window could not be found.',
    gone: 'It has ended.',
  },
  resume: 'To resume it, run:',
  resumeIfEnded: 'If you have closed it, resume it with:',
}

export type GoWords = typeof en
