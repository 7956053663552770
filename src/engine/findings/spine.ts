import type { SpinePoint } from './types.ts'

const MAX_POINTS = 30

/** A session's latest turning points. A point stays open to change: an approval gets its answer later. */
export class Spine {
  /** Oldest first. */
  readonly #points: SpinePoint[] = []

  add<Point extends SpinePoint>(point: Point): Point {
    const position = this.#points.findLastIndex(({ ref }) => ref.at <= point.ref.at) + 1
    this.#points.splice(position, 0, point)
    if (this.#points.length > MAX_POINTS) this.#points.shift()
    return point
  }

  list(): SpinePoint[] {
    return this.#points.toReversed()
  }
}

export type PointOf<Kind extends SpinePoint['kind']> = SpinePoint & { kind: Kind }
