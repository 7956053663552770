import { basename } from 'node:path'
import { HOUR } from '../../engine/time.ts'
import { RecentMap } from '../../util/recent-map.ts'
import { keepRecent } from '../../util/samples.ts'
import { asText, parseJson } from '../shared/fields.ts'

/** opencode asked for a permission. The line names no session or call, and the answer is not logged. */
export interface Ask {
  at: number
  permission: string
  patterns: string[]
}

export interface StreamError {
  at: number
  message: string
}

/** Version 2 started a shell. */
export interface Spawn {
  at: number
  command: string
}

const LINE =
  /^timestamp=(?<time>\S+) level=\w+ run=(?<run>\w+) message=(?<what>asking|process|"creating instance"|"stream error"|"spawning process") (?<fields>.*)/gm
/** Older releases put the message last, and their times are whole seconds in UTC. */
const OLDER_LINE =
  /^[A-Z]+ +(?<time>\S+) \+\d+ms service=(?:default|permission|session\.processor|llm) (?<fields>.*) (?<what>asking|process|creating instance|stream error)\r?$/gm
const SERVER_LINE = /^timestamp=(\S+) level=INFO .* role=server\r?$/gm

const KEPT = 1000
const TEXT_KEPT = 2000

/** A value is bare, or a JSON string. */
function field(fields: string, name: string): string {
  const [, value = ''] = new RegExp(`(?:^| )${name}=("(?:[^"\\\\]|\\\\.)*"|\\S*)`).exec(fields) ?? []
  return value.startsWith('"') ? (asText(parseJson(value)) ?? '') : value
}

/** Older releases do not quote a list, which then runs to the end of the fields. */
function listField(fields: string, name: string): string[] {
  const bare = new RegExp(`(?:^| )${name}=(\\[.*)`).exec(fields)?.[1]
  const list = parseJson(field(fields, name)) ?? parseJson(bare ?? '')
  return Array.isArray(list) ? list.map((item) => String(item).slice(0, TEXT_KEPT)) : []
}

/** What the text log has said. A `run` is one opencode process. */
export class LogNotes {
  readonly #asksByRun = new RecentMap<string, Ask[]>(100)
  readonly #runStarts = new RecentMap<string, number>(KEPT)
  readonly #replies = new RecentMap<string, { run: string; errors: StreamError[] }>(5 * KEPT)
  readonly #latestReplyOf = new RecentMap<string, string>(KEPT)
  readonly #spawns: Spawn[] = []
  #serverLogged?: { from: number; to: number }

  /** Takes whole lines of one file. */
  take(lines: string, path: string): void {
    const isOlder = !path.endsWith('opencode.log')
    for (const { groups = {} } of lines.matchAll(isOlder ? OLDER_LINE : LINE)) {
      const { time = '', run = path, what = '', fields = '' } = groups
      const at = Date.parse(isOlder ? `${time}Z` : time)
      if (at > 0) this.#takeLine(what.replaceAll('"', ''), fields, run, at)
    }
    for (const [, time = ''] of lines.matchAll(SERVER_LINE)) {
      const at = Date.parse(time)
      this.#serverLogged = { from: this.#serverLogged?.from ?? at, to: at }
    }
  }

  noteGap(): void {
    this.#serverLogged = undefined
  }

  /** Every ask of the process that requested this reply, whichever session it was for. */
  asksBeside(messageId: string): readonly Ask[] {
    return this.#asksByRun.get(this.#replies.get(messageId)?.run ?? '') ?? []
  }

  errorsOf(messageId: string): readonly StreamError[] {
    return this.#replies.get(messageId)?.errors ?? []
  }

  /** When the process that last requested a reply in this session opened its first project. */
  startOfRunIn(sessionId: string): number | undefined {
    return this.#runStarts.get(this.#replies.get(this.#latestReplyOf.get(sessionId) ?? '')?.run ?? '')
  }

  spawnsSince(at: number): Spawn[] {
    return this.#spawns.filter((spawn) => spawn.at >= at)
  }

  /** Whether a shell that started at this time would be known. The user can turn the log down, or delete it. */
  wouldShowSpawnAt(at: number): boolean {
    const logged = this.#serverLogged
    const isForgotten = this.#spawns.length === KEPT && at < (this.#spawns[0]?.at ?? 0)
    return logged !== undefined && logged.from <= at && at - logged.to < HOUR && !isForgotten
  }

  #takeLine(what: string, fields: string, run: string, at: number): void {
    if (what === 'creating instance') {
      if (!this.#runStarts.has(run)) this.#runStarts.set(run, at)
    } else if (what === 'process') {
      const messageId = field(fields, 'messageID')
      this.#latestReplyOf.set(field(fields, 'session.id'), messageId)
      if (!this.#replies.has(messageId)) this.#replies.set(messageId, { run, errors: [] })
    } else if (what === 'asking' && field(fields, 'id').startsWith('per_')) {
      const asks = this.#asksByRun.get(run) ?? []
      keepRecent(
        asks,
        { at, permission: field(fields, 'permission'), patterns: listField(fields, 'patterns') },
        KEPT,
      )
      this.#asksByRun.set(run, asks)
    } else if (what === 'stream error' && field(fields, 'small') === 'false') {
      const reply = this.#replies.get(this.#latestReplyOf.get(field(fields, 'session.id')) ?? '')
      const message = field(fields, 'error.error')
        .replace(/^\w*Error: /, '')
        .slice(0, TEXT_KEPT)
      if (reply) keepRecent(reply.errors, { at, message }, KEPT)
    } else if (
      what === 'spawning process' &&
      !/^(git|rg)(\.exe)?$/.test(basename(field(fields, 'command')))
    ) {
      keepRecent(this.#spawns, { at, command: listField(fields, 'args').at(-1) ?? '' }, KEPT)
    }
  }
}
