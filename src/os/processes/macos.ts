import type { Run } from '../run.ts'
import { type ProcessInfo, type ProcessTable, pickVariables } from './table.ts'

const START = /\w{3} \w{3} +\d+ \d\d:\d\d:\d\d \d{4}/
const ROW = new RegExp(`^ *(\\d+) +(\\d+) +(\\S+) +(\\S+) +(${START.source}) +(.*)$`)
/** ps quotes nothing. After a path, a capitalised word is taken to continue it, as in `Application Support`. */
const ARGUMENT = /\/\S*(?: [A-Z]\S*)*|\S+/g
const COLUMNS = ['pid=', 'ppid=', 'stat=', 'tty=', 'lstart=', 'command='].flatMap((name) => ['-o', name])
const FIXED_DATES = { LC_ALL: 'C', TZ: 'UTC' }
/** In the C locale, both tools escape whatever is not ASCII. */
const PLAIN_PATHS = { LC_ALL: 'en_US.UTF-8' }

export function macosProcesses(run: Run): ProcessTable {
  return {
    trustMs: 60_000,
    async list(pids) {
      const output = await run('/bin/ps', ['-ww', ...(pids ? ['-p', pids.join(',')] : ['-A']), ...COLUMNS], {
        env: FIXED_DATES,
        oneMeansNone: true,
      })
      const rows = output
        ?.split('\n')
        .filter(Boolean)
        .map((line) => ROW.exec(line))
      return rows?.every((row) => row !== null) ? rows.flatMap(toProcess) : undefined
    },
    isSameStart: (noted, start) => (START.test(noted) ? toEpoch(noted) === toEpoch(start) : undefined),
    async cwd(pid) {
      const output = await run('/usr/sbin/lsof', ['-w', '-a', '-p', String(pid), '-d', 'cwd', '-Fn'], {
        env: PLAIN_PATHS,
      })
      return output?.match(/^n(\/.*)$/m)?.[1]
    },
    async variables(pid, names) {
      // ps appends them to the command, unquoted, and leaves them out for another user's process.
      const output = await run('/bin/ps', ['-ww', '-E', '-p', String(pid), '-o', 'command='], {
        env: PLAIN_PATHS,
      })
      const entries = output?.trimEnd().split(/ (?=[A-Za-z_]\w*=)/) ?? []
      return entries.some((entry) => entry.startsWith('PATH=')) ? pickVariables(entries, names) : undefined
    },
  }
}

const toEpoch = (start: string) => Date.parse(`${start.trim()} UTC`)

function toProcess([, pid, parentPid, state, tty, start = '', command = '']: RegExpExecArray): ProcessInfo[] {
  if (state?.startsWith('Z')) return []
  return [
    {
      pid: Number(pid),
      parentPid: Number(parentPid),
      start,
      startedAt: toEpoch(start),
      command: command.match(ARGUMENT) ?? [],
      tty: tty?.startsWith('?') ? undefined : `/dev/${tty}`,
      leadsSession: state?.includes('s'),
    },
  ]
}
