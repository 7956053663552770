import type { RowSink } from '../store.ts'

/** A line, or a zstd frame packed or unpacked, is skipped beyond this. */
export const MAX_UNIT_BYTES = 32 * 1024 * 1024

export interface Taken {
  /** How many bytes are done with. */
  bytes: number
  /** What follows them is not the start of a unit. */
  lostTrack?: boolean
}

/** How a file's bytes divide into whole units. */
export interface Framing {
  /** Hands over whole units from the start of `bytes`, which lie at `offset` in the file. */
  take(bytes: Buffer, offset: number, reachesEnd: boolean, sink: RowSink): Taken
  /** Skips to the first unit that starts after the first byte, or as far as it is sure that none does. */
  seek(bytes: Buffer): Taken
}
