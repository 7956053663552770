import { RecentMap } from '../../util/recent-map.ts'
import { type AgentEvent, type EventRef, refOf, type ToolCall } from '../events/events.ts'
import { fingerprint } from '../state/sameness.ts'
import { newestFirst, type Reporter } from './findings.ts'
import { quote } from './quotes.ts'
import type { Finding, VerifyRule } from './types.ts'
import { citedUrls, placesShown } from './urls.ts'

const MAX_POINTS = 1000
const MAX_PLACES = 100_000
/** Searching more than this for URLs would hold up the thread. */
const MAX_TEXT_LENGTH = 200_000

const keyOf = (rule: VerifyRule, topic: string): number => fingerprint(rule, topic)

/** A URL that the model merely writes into a file is no more real for it. */
const urlSourceOf = ({ role, subject, args }: ToolCall): string =>
  role === 'write' ? '' : role === 'web' || role === 'other' ? (JSON.stringify(args) ?? '') : subject

/** A session's points to verify: one for each command, file or URL, however often it comes up. */
export class ToVerify {
  readonly #points = new RecentMap<number, Finding>(MAX_POINTS)
  /** When each URL was first shown. */
  readonly #shownAt = new Map<number, number>()
  /** From this time on the model may have seen more than is known here, so no URL can be called unseen. */
  #blindFrom = Infinity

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

  /** `call` is the one that the event is about. `at` is its time on a clock that never steps back. */
  followUrls(event: AgentEvent, call: ToolCall | undefined, at: number, reporter: Reporter): void {
    if (event.kind === 'prompt' || event.kind === 'result') this.#shown(event.text, at, reporter)
    else if (event.kind === 'call') this.#shown(urlSourceOf(event.call), at, reporter)
    else if (event.kind === 'text') this.#replied(event.text, refOf(event), at, reporter)
    // A search that the provider runs is logged without what it found.
    const isHiddenSearch =
      event.kind === 'result' && event.outcome === 'ok' && !event.text && call?.role === 'web'
    if (isHiddenSearch || event.kind === 'gap' || event.kind === 'lost') this.#shownUnlogged(at, reporter)
  }

  /** The model was shown this text. */
  #shown(text: string, at: number, reporter: Reporter): void {
    if (text.length > MAX_TEXT_LENGTH) this.#shownUnlogged(at, reporter)
    if (at >= this.#blindFrom) return
    for (const place of placesShown(text)) {
      const key = keyOf('unseen-url', place)
      if (this.#shownAt.size < MAX_PLACES) this.#shownAt.set(key, Math.min(at, this.#shownAt.get(key) ?? at))
      else this.#shownUnlogged(at, reporter)
      this.#clear(key, at, reporter)
    }
  }

  /** The model was shown something that the log does not hold, or that is too much to keep. */
  #shownUnlogged(at: number, reporter: Reporter): void {
    if (at >= this.#blindFrom) return
    this.#blindFrom = at
    for (const key of this.#points.keys()) this.#clear(key, at, reporter)
  }

  /** A sub-agent's log is read after its parent's, so it can account for a reply that came later. */
  #clear(key: number, shownAt: number, reporter: Reporter): void {
    const cited = this.#points.get(key)
    if (cited?.rule !== 'unseen-url' || cited.first.at <= shownAt) return
    this.#points.delete(key)
    reporter.retract(cited)
  }

  #replied(text: string, ref: EventRef, at: number, reporter: Reporter): void {
    if (at >= this.#blindFrom) return
    const cited = new Map(citedUrls(text).map(({ url, place }) => [place, url]))
    for (const [place, url] of cited) {
      const shownAt = this.#shownAt.get(keyOf('unseen-url', place)) ?? Infinity
      if (shownAt > at) this.note('unseen-url', url, ref, ref, reporter, place)
    }
  }
}
