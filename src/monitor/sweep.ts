/** Goes round a changing set a few members at a time, at a bounded cost per turn. */
export class Sweep<Member> {
  readonly members = new Set<Member>()
  #round = this.members.values()

  constructor(
    /** A round takes this many turns, or more where `maxPerTurn` would be passed. */
    private readonly turnsPerRound: number,
    private readonly maxPerTurn: number,
  ) {}

  nextTurn(): Member[] {
    const count = Math.min(Math.ceil(this.members.size / this.turnsPerRound), this.maxPerTurn)
    const due: Member[] = []
    while (due.length < count) {
      const next = this.#round.next()
      if (next.done) this.#round = this.members.values()
      else due.push(next.value)
    }
    return due
  }
}
