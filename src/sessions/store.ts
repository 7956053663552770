import type { AgentRoot, Decoder, DecoderOptions, Row } from '../agents/agent.ts'
import type { SessionFacts } from '../engine/events/events.ts'
import type { Problem } from '../engine/view/snapshot.ts'

/**
 * Where the rows of one session or sub-agent are kept. Usually that is a file. Where one file holds many
 * sessions, as a database does, `file` is its path followed by `#` and the session's id.
 */
export interface Source {
  file: string
  /** Differs whenever the source has gained rows. For a plain file it is the number of bytes. */
  size: number
  modifiedAt: number
}

export interface StoreListener {
  /** This source is recent, or has just changed. It may be told more than once. */
  found(file: string): void
  /** A source that was found no longer exists. */
  lost(file: string): void
  /** Something has changed since the last poll, so the next one should come now. */
  changed(): void
}

export interface PollOptions {
  now: number
  /** Sources that last changed before this time are history, and are not reported until they change again. */
  recentSince: number
  /** The sources of live sessions. A sub-agent's source may appear beside one of them at any moment. */
  liveFiles: readonly string[]
  /** The part of its usual budget, from 0 to 1, that this store may spend on looking through history. */
  historyShare: number
  /** No session is at work, so watches would save polls. */
  mayWatch: boolean
}

/** The sessions under one root. What it cannot read becomes one of its `problems`. */
export interface SessionStore {
  /** How many sources it knows, history included. */
  readonly count: number
  /** The listener will hear of any new session, so polls can be further apart. */
  readonly isWatched: boolean
  /** Every source, without reading any. A store is used either for `list` or for `poll`. */
  list(): Promise<Source[]>
  /** Tells the listener what is new. The first poll finds every recent source, and each later one has a bounded cost. */
  poll(options: PollOptions): Promise<void>
  /** For a watched store, between polls: whether something that no watch hears may have changed. */
  needsPoll?(now: number): boolean
  /** Finds the sources of these sessions at once, however old they are. */
  recall(ids: readonly string[]): Promise<void>
  /** This source could not be opened. If it is gone, the listener is told. */
  recheck(file: string): Promise<void>
  /** This source is history again. It is found anew when it changes. */
  release(file: string): void
  problems(): Problem[]
  /** Ends the watches that `poll` has opened. */
  close(): void
}

export type Fault = 'corrupt' | 'oversized'

export interface RowSink {
  /** `offset` is the row's position in its source. It never goes down, and every process finds the same one. */
  row(row: Row, offset: number): void
  /** A row was skipped. */
  fault(fault: Fault, offset: number): void
}

export interface CursorSink extends RowSink {
  /** The source was rewritten, and its rows now come again from the start. */
  restart(): void
  /** Rows were left out, as `ReadFrom` allowed. */
  gap(): void
}

/**
 * Lets a cursor jump ahead after its first slice, which holds the header: to a position, or to about the
 * last so many bytes of a source that is at least `minBytes` long. A cursor that cannot jump reads everything.
 */
export type ReadFrom = { offset: number } | { lastBytes: number; minBytes: number }

/** Reads one source as it grows. A row that updates an earlier one is handed over again, as a new row. */
export interface RowCursor {
  /** The position that reading has reached. */
  readonly offset: number
  /** The position at which the source ended, at the latest read. */
  readonly end: number
  /** The files that change when the source does. */
  readonly watchPaths: readonly string[]
  /** Costs about one `stat`. True also for a source that cannot be looked at, so that the read says why. */
  hasChanged(): boolean
  /** Hands over about `bytes` of rows, and tells whether there may be more. Throws where it cannot read. */
  readSlice(bytes?: number): Promise<boolean>
}

/** Facts that an agent keeps in a file beside a session's rows, such as its title or its folder. */
export interface SideFacts {
  hasChanged(): boolean
  /** Never rejects: without the side file, the session goes by its rows alone. */
  read(sessionId: string): Promise<SessionFacts | undefined>
}

/** How one agent keeps its sessions, and what their rows mean. */
export interface SessionFormat {
  openStore(root: AgentRoot, listener: StoreListener): SessionStore
  openCursor(file: string, sink: CursorSink, from?: ReadFrom): RowCursor
  openSideFacts?(file: string): SideFacts | undefined
  createDecoder(options: DecoderOptions): Decoder
  /**
   * This agent's sources in a file that the user named, newest first. None for any other file.
   * `firstRows` are its first JSON lines, if it has any.
   */
  sourcesIn(path: string, firstRows: readonly Row[]): Promise<string[]>
  /** The agent's home that a source lies in, if it lies where the agent puts it. */
  homeOf(file: string): string | undefined
  /** Of sources with one `name`, the highest `generation` repeats all the others. */
  generationOf?(file: string): { name: string; generation: number } | undefined
}
