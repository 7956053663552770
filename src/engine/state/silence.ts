import { keepRecent, p99 } from '../../util/samples.ts'
import type { EventRef } from '../events/events.ts'
import { awakeBetween, MINUTE, SECOND, type Sleep } from '../time.ts'

/** Every agent retries a silent request by itself after 5 minutes, and a long think looks like a hang. */
const FLOOR = 10 * MINUTE
/** Where tokens are logged as they stream, a think is not a silence. */
const STREAMING_FLOOR = 3 * MINUTE
const TEMPO_FACTOR = 1.5
const SAMPLES_FOR_TEMPO = 20
const SAMPLES_KEPT = 200
/** The blocks of one reply land together. That is no silence, and must not end a cold start. */
const SAME_REPLY = SECOND

/** The time that the model has taken since it last advanced, and how long that usually is. */
export interface Silence {
  /** The event that last restarted the clock. */
  start?: EventRef
  /** Counted up to `countedTo`. */
  elapsed: number
  countedTo: number
  /** The longest stretch between heartbeats since the last advance. */
  longest: number
  isMidReply: boolean
  samples: number[]
  /** Of the samples. Exact only where it is high enough to lift the limit above its floor. */
  p99: number
}

export const createSilence = (): Silence => ({
  elapsed: 0,
  countedTo: 0,
  longest: 0,
  isMidReply: false,
  samples: [],
  p99: 0,
})

/** Moves the clock to `at`. The time counts only if it was the model's. */
export function passTime(silence: Silence, at: number, isModels: boolean, sleeps: readonly Sleep[]): void {
  if (isModels) silence.elapsed += awakeBetween(sleeps, silence.countedTo, at)
  silence.countedTo = at
}

export function noteHeartbeat(silence: Silence, event: EventRef): void {
  silence.longest = Math.max(silence.longest, silence.elapsed)
  silence.elapsed = 0
  silence.start = event
}

/** An advance that the model did not make, such as a prompt or a result. */
export function noteInput(silence: Silence, event: EventRef): void {
  silence.elapsed = silence.longest = 0
  silence.start = event
  silence.isMidReply = false
}

/** An advance by the model, whose silence becomes part of the tempo unless it was a stall. */
export function noteOutput(silence: Silence, event: EventRef, streams: boolean): void {
  const sample = Math.max(silence.longest, silence.elapsed)
  const isSample = (!silence.isMidReply || sample >= SAME_REPLY) && sample < stuckAfter(silence, streams)
  if (isSample) {
    keepRecent(silence.samples, sample, SAMPLES_KEPT)
    const matters = Math.max(sample, silence.p99) * TEMPO_FACTOR > STREAMING_FLOOR
    if (matters) silence.p99 = p99(silence.samples)
  }
  noteInput(silence, event)
  silence.isMidReply = true
}

export function stuckAfter(silence: Silence, streams: boolean): number {
  if (silence.samples.length < SAMPLES_FOR_TEMPO) return FLOOR
  return Math.max(TEMPO_FACTOR * silence.p99, streams ? STREAMING_FLOOR : FLOOR)
}
