import type { ProblemCode } from '../../engine/view/snapshot.ts'

export type Advice = Record<ProblemCode, [what: string, next: string]>

const NEEDS_WEB_ASSEMBLY =
  'Beckon needs WebAssembly for this. Lift any limit on virtual memory (ulimit -v), then restart Beckon.'

export const en: Advice = {
  unreadable: ['A log or folder cannot be read', 'Check that it exists and that you may read it.'],
  corrupt: ['Damaged parts of a log were skipped', 'The rest was read. Check on that session.'],
  oversized: ['Entries over 32 MB were skipped', 'The rest of the log was read.'],
  'powershell-unchecked': [
    'PowerShell commands cannot be checked, so a destructive one is not shown in red',
    NEEDS_WEB_ASSEMBLY,
  ],
  'compressed-unreadable': [
    'A compressed log cannot be read, so its session is not watched',
    NEEDS_WEB_ASSEMBLY,
  ],
  headerless: ['A log has lost its first line, which names its session', 'That session cannot be watched.'],
  'unknown-format': [
    'A log is in an unknown format',
    'Update Beckon. Until then this session is not watched.',
  ],
  'not-understood': [
    'This version of the agent is not understood',
    'Update Beckon. Until then its verdicts may be missing.',
  ],
  'database-store': [
    'The agent keeps sessions in a database, which Beckon cannot read',
    'Switch the agent to log files to have them watched.',
  ],
  'root-missing': [
    'A folder named in the settings is missing',
    'Mount it, or correct “roots” in the settings.',
  ],
  'process-list': [
    'Running programs cannot be listed, or only slowly',
    'Alarms still come, but an agent that crashes may go unnoticed. Check that ps (on Windows, PowerShell) may run.',
  ],
  'root-not-answering': [
    'A folder does not answer, so its sessions are not watched',
    'Check its mount. Beckon goes on once it answers.',
  ],
  orphan: [
    'A sub-agent is at work, but its session’s log is missing',
    'It is not watched. Check whether it waits for you.',
  ],
  'watch-failed': [
    'A log or folder cannot be watched, so it is polled',
    'Alarms may come a little later. On Linux, raise fs.inotify.max_user_watches.',
  ],
  'settings-unreadable': [
    'The settings file cannot be read',
    'Correct or delete it. Beckon leaves it as it is.',
  ],
  'bad-setting': ['A setting is not valid, and is ignored', 'Correct it in the settings file.'],
  'cannot-save': ['Beckon cannot save its own files', 'Check the free space and the folder’s permissions.'],
  'no-tray': [
    'No tray was found, so the dot may not show',
    'On GNOME, turn on the AppIndicator extension. Elsewhere, add a tray to your panel. Then restart Beckon. Until then notifications still come, and starting Beckon again opens its window.',
  ],
  'notifications-failed': [
    'Notifications cannot be shown',
    'Allow them in your system’s settings, then send a test. The dot still works.',
  ],
  'shortcut-taken': [
    'The shortcut does not work, because another program uses its keys',
    'Choose other keys in the settings.',
  ],
  'phone-failed': ['An alert did not reach your phone', 'Check the ntfy server, topic and token.'],
  'on-alert-failed': ['The “onAlert” program failed', 'Check its path, and that it runs by itself.'],
  'remote-unreachable': [
    'A machine cannot be reached, so its sessions are not watched',
    'Check that ssh logs in without a prompt and finds beckon there. Beckon keeps trying.',
  ],
  'remote-invalid': [
    'A machine sent output that is not understood',
    'Install the same Beckon version on both.',
  ],
  'sidecar-stopped': ['The sidecar model has stopped', 'Verdicts are not affected.'],
  internal: ['Beckon ran into an error of its own', 'Restart it, and report the error if it comes back.'],
}
