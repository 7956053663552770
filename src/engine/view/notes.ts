/** What the sidecar model said of a session. No verdict depends on it. Its text is masked and short, but not escaped. */
import type { EventRef } from '../events/events.ts'

export interface Guess {
  tool: string
  target: string
}

export interface Note {
  at: number
  model: string
  now: string
  because: string | null
  predict: (Guess & { intent: string }) | null
  fork: { chosen: string; alternative: string } | null
  /** With the goal, from 0 to 100. */
  alignment: number
  /** From 0 to 1. */
  confidence: number
  /** The events that it rests on. */
  anchors: EventRef[]
}

/** How a prediction fared, beside a guess that the previous call would be repeated. Each is 0, 0.5 or 1. */
export interface Score {
  at: number
  hit: number
  baseline: number
}

/** The means of the latest scores. */
export interface HitRate extends Omit<Score, 'at'> {
  count: number
}

const DOUBTFUL_BELOW = 0.5
const SCORES_AVERAGED = 12

export const isDoubtful = ({ confidence }: Note): boolean => confidence < DOUBTFUL_BELOW

export function hitRate(scores: readonly Score[]): HitRate | undefined {
  const latest = scores.slice(-SCORES_AVERAGED)
  const count = latest.length
  const mean = (of: 'hit' | 'baseline') => latest.reduce((sum, score) => sum + score[of], 0) / count
  return count > 0 ? { count, hit: mean('hit'), baseline: mean('baseline') } : undefined
}
