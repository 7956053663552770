import type { AgentRoot, KnownLog, PresenceReport, PresenceSource } from '../agents/agent.ts'
import type { Problem } from '../engine/view/snapshot.ts'
import { ANSWER_DEADLINE } from '../sessions/hanging-roots.ts'
import { messageOf } from '../util/errors.ts'
import { within } from '../util/within.ts'

/** An alarm that the logs alone show waits no longer than this for presence. */
const PATIENCE_MS = 50

/** Asks an agent's presence source, so that one which is slow or throws holds nothing up. */
export class PresenceReader {
  /** The latest answer. */
  report: PresenceReport = { sessions: new Map() }
  #state: 'unasked' | 'answered' | 'late' | 'answered-late' = 'unasked'
  #isSlow = false
  #lateAnswer?: Promise<void>

  constructor(
    readonly source: PresenceSource,
    private readonly root: AgentRoot,
    private readonly wake: () => void,
  ) {}

  /** Leaves `report` as it is where the source does not answer in time. */
  async read(logs: readonly KnownLog[], now: number): Promise<void> {
    if (this.#state === 'late') return
    if (this.#state === 'answered-late') {
      this.#state = 'answered'
      return
    }
    // With no earlier answer, a dead session would pass for a live one.
    const patience = this.#state === 'unasked' ? ANSWER_DEADLINE : PATIENCE_MS
    const answer = this.#ask(logs, now)
    this.#state = (await within(patience, answer)) ? 'answered' : 'late'
    if (this.#state === 'answered') this.#isSlow = false
    else this.#awaitLate(answer, ANSWER_DEADLINE - patience)
  }

  /** Tells whether an answer that was late has now come. It does not wait for a source that is known to be slow. */
  async hasLateAnswer(): Promise<boolean> {
    if (this.#state === 'late' && !this.#isSlow) await this.#lateAnswer
    return this.#state === 'answered-late'
  }

  problems(): Problem[] {
    const { agent, path } = this.root
    const slow: Problem[] = this.#isSlow ? [{ code: 'process-list', agent: agent.id, path }] : []
    return [...slow, ...(this.report.problems ?? [])]
  }

  #awaitLate(answer: Promise<void>, untilSlow: number): void {
    const answered = answer.then(() => {
      this.#state = 'answered-late'
      this.wake()
    })
    this.#isSlow ||= untilSlow === 0
    this.#lateAnswer = within(untilSlow, answered).then((isInTime) => {
      this.#isSlow = !isInTime
    })
  }

  async #ask(logs: readonly KnownLog[], now: number): Promise<void> {
    try {
      this.report = await this.source.read(logs, now)
    } catch (error) {
      const { agent, path } = this.root
      this.report = {
        sessions: new Map(),
        problems: [{ code: 'internal', agent: agent.id, path, detail: messageOf(error) }],
      }
    }
  }
}
