import { SECOND } from '../time.ts'
import type { Band } from '../view/snapshot.ts'

const BUCKETS = 56
const SLOTS = 512

/** Counts of events over time in constant memory: when the slots run out, each grows twice as wide. */
export interface Histogram {
  from: number
  slotMs: number
  counts: number[]
}

export const createHistogram = (from: number): Histogram => ({ from, slotMs: SECOND / 4, counts: [] })

export function countEvent(histogram: Histogram, at: number): void {
  const elapsed = Math.max(0, at - histogram.from)
  while (elapsed >= histogram.slotMs * SLOTS) {
    const { counts } = histogram
    for (let i = 0; i < counts.length; i += 2) counts[i / 2] = (counts[i] ?? 0) + (counts[i + 1] ?? 0)
    counts.length = Math.ceil(counts.length / 2)
    histogram.slotMs *= 2
  }
  const slot = Math.floor(elapsed / histogram.slotMs)
  while (histogram.counts.length < slot) histogram.counts.push(0)
  histogram.counts[slot] = (histogram.counts[slot] ?? 0) + 1
}

export function drawBand(histograms: readonly Histogram[], from: number, now: number): Band {
  const to = Math.max(now, from + 1)
  const buckets = new Array<number>(BUCKETS).fill(0)
  for (const { from: start, slotMs, counts } of histograms) {
    counts.forEach((count, slot) => {
      const share = (start + slot * slotMs - from) / (to - from)
      const bucket = Math.min(BUCKETS - 1, Math.floor(share * BUCKETS))
      if (count > 0 && bucket >= 0) buckets[bucket] = (buckets[bucket] ?? 0) + count
    })
  }
  return { from, to, buckets }
}
