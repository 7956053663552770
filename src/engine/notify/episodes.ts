import { RecentMap } from '../../util/recent-map.ts'
import type { Verdict } from '../rules/verdict.ts'
import { SECOND } from '../time.ts'
import { isAlarm, type Reason } from '../view/snapshot.ts'

/** How long a session must look normal before amber gives way to green. */
const RECOVERY = 10 * SECOND
const MARKS_KEPT = 100
const TROUBLES_KEPT = 5
const ENDS_TURN: ReadonlySet<Reason> = new Set(['turn-failed', 'died'])

export interface Episode {
  id: string
  /** It began while Beckon watched. */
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

const markOf = ({ state, mark }: Verdict): string => `${state}/${mark}`

/** Follows one session's verdicts over time: hysteresis, and which of them begin an episode. */
export class Episodes {
  verdict?: Verdict
  episode?: Episode
  /** When a verdict held by hysteresis will be let go. */
  releaseAt = Infinity
  /** From each of the latest troubles to its episode's id. Replaced, not changed, when one is added. */
  troubles: Readonly<Record<string, string>>
  /** The episodes so far, by their marks and troubles, so that none is announced again. */
  readonly #known = new RecentMap<string, Episode>(MARKS_KEPT)

  /** `troubles` are those of an earlier run, so that one which has changed its form is not announced again. */
  constructor(
    private readonly sessionKey: string,
    troubles: Readonly<Record<string, string>> = {},
  ) {
    this.troubles = troubles
  }

  /** `isHistory`: the verdict rests on what was already so, or on rows that a file has repeated. */
  update(next: Verdict, now: number, isHistory: boolean): Step {
    const previous = this.verdict
    if (previous && isAmber(previous) && next.state === 'running') {
      this.releaseAt = Math.min(this.releaseAt, now + RECOVERY)
      if (now < this.releaseAt) return { changed: false, notify: false }
    }
    this.releaseAt = Infinity
    const before = this.episode
    const known = isAlarm(next.state) ? this.#knownEpisode(next) : undefined
    this.episode = isAlarm(next.state) ? this.#remember(next, known, isHistory) : undefined
    this.verdict = next
    return {
      changed: this.episode !== before || !previous || headline(previous) !== headline(next),
      notify: !known && this.episode?.fresh === true,
    }
  }

  #knownEpisode(next: Verdict): Episode | undefined {
    if (this.#continues(next)) return this.episode
    const { trouble = '' } = next
    const id = this.troubles[trouble]
    const known = this.#known.get(markOf(next)) ?? this.#known.get(trouble)
    return known ?? (id === undefined ? undefined : { id, fresh: false })
  }

  #remember(next: Verdict, known: Episode | undefined, isHistory: boolean): Episode {
    const episode = known ?? { id: `${this.sessionKey}/${markOf(next)}`, fresh: !isHistory }
    // A turn that had failed before Beckon watched may never have been told, so its next form will be.
    const wasTold = episode.fresh || !ENDS_TURN.has(next.reason) || (next.trouble ?? '') in this.troubles
    const trouble = wasTold ? next.trouble : undefined
    for (const name of [markOf(next), trouble])
      if (name && this.#known.get(name) !== episode) this.#known.set(name, episode)
    if (trouble && this.troubles[trouble] !== episode.id) {
      const all = Object.entries({ ...this.troubles, [trouble]: episode.id })
      this.troubles = Object.fromEntries(all.slice(-TROUBLES_KEPT))
    }
    return episode
  }

  #continues(next: Verdict): boolean {
    const previous = this.verdict
    if (previous?.state !== next.state) return false
    if (previous.mark === next.formerMark || next.mark === previous.formerMark) return true
    // Within a turn, one trouble that turns into another of its colour is nothing new to the user.
    return isAmber(next) && !ENDS_TURN.has(previous.reason) && !ENDS_TURN.has(next.reason)
  }
}
