export interface SweepPace {
  /** A round takes this many turns, or more where `most` would be passed. */
  turns: number
  /** Members per turn. */
  least?: number
  most: number
}

/** Goes round a changing set a few members at a time, at a bounded cost per turn. */
export class Sweep<Member> {
  readonly members = new Set<Member>()
  #round = this.members.values()
  #caughtUpAt?: number

  constructor(private readonly pace: SweepPace) {}

  /** One turn, or for a call that comes late, one for each `turnMs` that has passed. Never more than a round. */
  catchUp(now: number, turnMs: number): Member[] {
    const turns = Math.floor(Math.abs(now - (this.#caughtUpAt ?? now)) / turnMs)
    this.#caughtUpAt = now
    return this.nextTurn(Math.min(Math.max(turns, 1), this.pace.turns))
  }

  /** `share` scales the turn, as where several sweeps have one budget, or one turn stands for several. */
  nextTurn(share = 1): Member[] {
    const { turns, least = 0, most } = this.pace
    const { size } = this.members
    const wanted = Math.max(Math.min(size / turns, most) * share, least * Math.max(1, share))
    const count = Math.min(Math.ceil(wanted), size)
    const due: Member[] = []
    while (due.length < count) {
      const next = this.#round.next()
      if (next.done) this.#round = this.members.values()
      else due.push(next.value)
    }
    return due
  }
}
