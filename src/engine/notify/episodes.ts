import { RecentMap } from '../../util/recent-map.ts'
import type { Verdict } from '../rules/verdict.ts'
import { SECOND } from '../time.ts'
import { isAlarm, type Reason } from '../view/snapshot.ts'

/** How long a session must look normal before amber gives way to green. */
const RECOVERY = 10 * SECOND
const MARKS_KEPT = 100
const ENDS_TURN: ReadonlySet<Reason> = new Set(['turn-failed', 'died'])

export interface Episode {
  id: string
  /** It began while Beckon watched, and has not been through here before. */
  fresh: boolean
}

export interface Step {
  /** The state, the reason or the episode is another one. */
  changed: boolean
  notify: boolean
}

/** A healthy session swings between these two with every call, which is no change worth telling. */
const headline = ({ reason }: Verdict): Reason => (reason === 'tool' ? 'working' : reason)

const isAmber = ({ state }: Verdict): boolean => state === 'stuck' || state === 'erroring'

/** Follows one session's verdicts over time: hysteresis, and which of them begin an episode. */
export class Episodes {
  verdict?: Verdict
  episode?: Episode
  /** When a verdict held by hysteresis will be let go. */
  releaseAt = Infinity
  /** By mark, the episodes so far, so that none is announced again. */
  readonly #known = new RecentMap<string, string>(MARKS_KEPT)

  constructor(private readonly sessionKey: string) {}

  /** `isHistory`: the verdict rests on what was already so, or on rows that a file has repeated. */
  update(next: Verdict, now: number, isHistory: boolean): Step {
    const previous = this.verdict
    if (previous && isAmber(previous) && next.state === 'running') {
      this.releaseAt = Math.min(this.releaseAt, now + RECOVERY)
      if (now < this.releaseAt) return { changed: false, notify: false }
    }
    this.releaseAt = Infinity
    const before = this.episode
    this.episode = isAlarm(next.state) ? this.#episodeOf(next, isHistory) : undefined
    this.verdict = next
    const isNewEpisode = this.episode !== before
    return {
      changed: isNewEpisode || !previous || headline(previous) !== headline(next),
      notify: isNewEpisode && this.episode?.fresh === true,
    }
  }

  #episodeOf(next: Verdict, isHistory: boolean): Episode {
    const mark = `${next.state}/${next.mark}`
    const knownId = this.#known.get(mark)
    const continued = this.#continues(next, knownId) ? this.episode : undefined
    const episode = continued ?? {
      id: knownId ?? `${this.sessionKey}/${mark}`,
      fresh: !knownId && !isHistory,
    }
    if (knownId !== episode.id) this.#known.set(mark, episode.id)
    return episode
  }

  #continues(next: Verdict, knownId: string | undefined): boolean {
    const previous = this.verdict
    if (previous?.state !== next.state) return false
    const isSamePrompt = previous.mark === next.formerMark || next.mark === previous.formerMark
    if (knownId === this.episode?.id || isSamePrompt) return true
    // Within a turn, one trouble that turns into another of its colour is nothing new to the user.
    return isAmber(next) && !ENDS_TURN.has(previous.reason) && !ENDS_TURN.has(next.reason)
  }
}
