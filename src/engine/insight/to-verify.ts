import type { EventRef } from '../events.ts'
import { fingerprint } from '../sameness.ts'
import { newestFirst, type Reporter } from './findings.ts'
import { quote } from './quotes.ts'
import { RecentMap } from './recent-map.ts'
import type { Finding, VerifyRule } from './types.ts'
import { citedUrls, placesShown } from './urls.ts'

const MAX_POINTS = 1000
const MAX_PLACES = 100_000

const keyOf = (rule: VerifyRule, topic: string): number => fingerprint(rule, topic)

/** A session's points to verify: one for each command, file or URL, however often it comes up. */
export class ToVerify {
  readonly #points = new RecentMap<number, Finding>(MAX_POINTS)
  /** When each URL was first shown. Undefined once some may have been missed, since then none can be called unseen. */
  #shownAt: Map<number, number> | undefined = new Map()

  since(at: number): Finding[] {
    return [...this.#points.values()].filter(({ last }) => last.at >= at).sort(newestFirst)
  }

  note(
    rule: VerifyRule,
    subject: string,
    first: EventRef,
    last: EventRef,
    reporter: Reporter,
    topic = subject,
  ): Finding {
    const key = keyOf(rule, topic)
    const known = this.#points.get(key)
    const level = 'warning'
    const point = known
      ? reporter.grow(known, {
          level,
          count: known.count + 1,
          last: last.at < known.last.at ? known.last : last,
        })
      : reporter.raise(rule, first, { level, count: 1, last }, { subject: quote(subject) }, key)
    this.#points.set(key, point)
    return point
  }

  /** The model was shown this text. */
  shown(text: string, at: number, reporter: Reporter): void {
    const shownAt = this.#shownAt
    if (!shownAt) return
    for (const place of placesShown(text)) {
      const key = keyOf('unseen-url', place)
      shownAt.set(key, Math.min(at, shownAt.get(key) ?? at))
      // A sub-agent's log is read after its parent's, so it can clear a reply that came later.
      const cited = this.#points.get(key)
      if (cited && at < cited.first.at) {
        this.#points.delete(key)
        reporter.retract(cited)
      }
    }
    if (shownAt.size > MAX_PLACES) this.missedSome()
  }

  missedSome(): void {
    this.#shownAt = undefined
  }

  /** `at` is the reply's time on a clock that never steps back. */
  replied(text: string, ref: EventRef, at: number, reporter: Reporter): void {
    if (!this.#shownAt) return
    const cited = new Map(citedUrls(text).map(({ url, place }) => [place, url]))
    for (const [place, url] of cited) {
      const shownAt = this.#shownAt.get(keyOf('unseen-url', place))
      if (shownAt === undefined || shownAt > at) this.note('unseen-url', url, ref, ref, reporter, place)
    }
  }
}
