import type { Run } from '../run.ts'
import { type ProcessInfo, type ProcessTable, pickVariables } from './table.ts'

const START = /\w{3} \w{3} +\d+ \d\d:\d\d:\d\d \d{4}/
/** pid, parent, state, terminal, start, minutes and seconds of CPU time, command. */
const ROW = new RegExp(`^ *(\\d+) +(\\d+) +(\\S+) +(\\S+) +(${START.source}) +(\\d+):([\\d.]+) +(.*)$`, 's')
/** ps quotes nothing. A capitalised word is taken to continue a path, as in `Application Support` or `Code - Insiders`. */
const ARGUMENT = /\/\S*(?: (?:- )?[\p{Lu}\p{Lo}]\S*)*|\S+/gu
const COLUMNS = ['pid=', 'ppid=', 'stat=', 'tty=', 'lstart=', 'time=', 'command='].flatMap((name) => [
  '-o',
  name,
])
/** Dates and numbers in a fixed form. Characters must be UTF-8, or ps and lsof escape whatever is not ASCII. */
const LOCALE = { LC_ALL: '', LC_CTYPE: 'en_US.UTF-8', LC_TIME: 'C', LC_NUMERIC: 'C', TZ: 'UTC' }
/** How ps shows a tab or a line break in an argument: vis(3) in octal. */
const ESCAPED_SPACE = /\\01[12]/g

export function macosProcesses(run: Run): ProcessTable {
  async function list(pids?: readonly number[]): Promise<ProcessInfo[] | undefined> {
    const args = ['-ww', ...(pids ? ['-p', pids.join(',')] : ['-A']), ...COLUMNS]
    const output = await run('/bin/ps', args, { env: LOCALE, oneMeansNone: true })
    const rows = output
      ?.split('\n')
      .filter(Boolean)
      .map((line) => ROW.exec(line))
    return rows?.every((row) => row !== null) ? rows.flatMap(toProcess) : undefined
  }

  return {
    trustMs: 60_000,
    list,
    withDescendants: () => list(),
    isSameStart: (noted, start) => (START.test(noted) ? toEpoch(noted) === toEpoch(start) : undefined),
    async cwd(pid) {
      const output = await run('/usr/sbin/lsof', ['-w', '-a', '-p', String(pid), '-d', 'cwd', '-Fn'], {
        env: LOCALE,
      })
      return output?.match(/^n(\/.*)$/m)?.[1]
    },
    async variables(pid, names) {
      // ps appends them to the command, unquoted, and leaves them out for another user's process.
      const output = await run('/bin/ps', ['-ww', '-E', '-p', String(pid), '-o', 'command='], {
        env: LOCALE,
      })
      const entries = output?.trimEnd().split(/ (?=[A-Za-z_]\w*=)/) ?? []
      return entries.some((entry) => entry.startsWith('PATH=')) ? pickVariables(entries, names) : undefined
    },
  }
}

const toEpoch = (start: string) => Date.parse(`${start.trim()} UTC`)

function toProcess([
  ,
  pid,
  parentPid,
  state,
  tty,
  start = '',
  minutes,
  seconds,
  command = '',
]: RegExpExecArray): ProcessInfo[] {
  if (state?.startsWith('Z')) return []
  return [
    {
      pid: Number(pid),
      parentPid: Number(parentPid),
      start,
      startedAt: toEpoch(start),
      command: command.replace(ESCAPED_SPACE, ' ').match(ARGUMENT) ?? [],
      tty: tty?.startsWith('?') ? undefined : `/dev/${tty}`,
      cpuMs: Math.round((Number(minutes) * 60 + Number(seconds)) * 1000),
      leadsSession: state?.includes('s'),
    },
  ]
}
