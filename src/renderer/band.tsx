import { useState } from 'preact/hooks'
import type { Band } from '../engine/view/snapshot.ts'
import { formatClock } from '../text/format.ts'
import { usePage } from './context.ts'

export const middleOfBucket = ({ from, to, buckets }: Band, bucket: number): number =>
  Math.round(from + ((to - from) * (bucket + 0.5)) / buckets.length)

function bucketUnder(event: MouseEvent & { currentTarget: Element }, band: Band): number {
  const { left, width } = event.currentTarget.getBoundingClientRect()
  return within(band, Math.floor(((event.clientX - left) / width) * band.buckets.length))
}

const within = (band: Band, bucket: number) => Math.max(0, Math.min(bucket, band.buckets.length - 1))

function Bars({ band: { buckets }, marked }: { band: Band; marked?: number }) {
  const peak = Math.max(1, ...buckets)
  const bars = (wanted: (count: number, bucket: number) => boolean) =>
    buckets
      .map((count, bucket) => {
        // A square root, so that one burst does not flatten the rest.
        const reach = Math.sqrt(count / peak) * 0.85
        return wanted(count, bucket) ? `M${bucket + 0.5} ${-reach}V${reach}` : ''
      })
      .join('')
  return (
    <svg viewBox={`0 -1 ${buckets.length} 2`} preserveAspectRatio="none" aria-hidden="true">
      <path class="quiet-bucket" d={bars((count) => count === 0)} />
      <path class="active-bucket" d={bars((count) => count > 0)} />
      <path class="marked-bucket" d={bars((_, bucket) => bucket === marked)} />
    </svg>
  )
}

interface BandProps {
  band: Band
  onPick(bucket: number): void
}

/** In the list it is a shortcut for the pointer only. The keyboard opens the session, and finds `BandPicker`. */
export function BandGlance({ band, onPick }: BandProps) {
  return (
    <div class="bars" aria-hidden="true" onClick={(event) => onPick(bucketUnder(event, band))}>
      <Bars band={band} />
    </div>
  )
}

export function BandPicker({ band, picked, onPick }: BandProps & { picked?: number }) {
  const { language, now, words } = usePage()
  const last = band.buckets.length - 1
  const [hovered, setHovered] = useState<number>()
  const current = picked ?? last
  const timeOf = (bucket: number) =>
    formatClock(middleOfBucket(band, bucket), language, { now, seconds: true })
  const keys: Record<string, number> = {
    ArrowLeft: current - 1,
    ArrowDown: current - 1,
    ArrowRight: current + 1,
    ArrowUp: current + 1,
    Home: 0,
    End: last,
    Enter: current,
    ' ': current,
  }
  const onKeyDown = (event: KeyboardEvent) => {
    const bucket = keys[event.key]
    if (bucket === undefined || event.altKey) return
    event.preventDefault()
    if (bucket === within(band, bucket)) onPick(bucket)
  }
  const marked = hovered ?? picked
  return (
    <div class="band-picker">
      <div
        class="bars"
        role="slider"
        tabIndex={0}
        aria-label={words.session.activity}
        aria-valuemin={0}
        aria-valuemax={last}
        aria-valuenow={current}
        aria-valuetext={words.session.activityAt(timeOf(current), band.buckets[current] ?? 0)}
        onKeyDown={onKeyDown}
        onClick={(event) => onPick(bucketUnder(event, band))}
        onMouseMove={(event) => setHovered(bucketUnder(event, band))}
        onMouseLeave={() => setHovered(undefined)}
      >
        <Bars band={band} marked={marked} />
      </div>
      <div class="band" aria-hidden="true">
        <time>{formatClock(band.from, language, { now })}</time>
        {marked !== undefined && <time class="marked">{timeOf(marked)}</time>}
        <time>{formatClock(band.to, language, { now })}</time>
      </div>
    </div>
  )
}
