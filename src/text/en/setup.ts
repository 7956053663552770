export const en = {
  noSuchAgent: (name: string, known: string) => `there is no agent “${name}”. Use one of: ${known}`,
  noAgents: (known: string) => `no agent’s folder was found. To set one up anyway, name it: ${known}`,
  noHooks: {
    'no-bridge': (agent: string) =>
      `${agent} gets no hooks: its hook bridge is not installed, and it would not start without it. Run this again once you have started a release that has one.`,
    'opens-windows': (agent: string) =>
      `${agent} gets no hooks: on Windows, its background server would open a console window for each one. Alarms do not need them.`,
  },
  unsupported: {
    'no-bridge': 'no hook bridge is installed',
    'opens-windows': 'they would open console windows',
  },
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
    unsupported: (why: string) => why,
    'path-gone': (path: string, command: string) => `${path} no longer exists; run \`${command}\``,
    unreadable: (why: string) => `cannot be read: ${why}`,
  },
}

export type SetupWords = typeof en
