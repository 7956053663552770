import type { Failure, TurnOutcome, UsageLimit } from '../../../engine/events/events.ts'
import { MINUTE, SECOND } from '../../../engine/time.ts'
import type { Row } from '../../agent.ts'
import { isLimit } from '../../shared/failures.ts'
import { asNumber, asRow, asRows, asText, isRow, tagged } from '../../shared/fields.ts'
import type { Send } from '../../shared/open-calls.ts'
import type { Calls } from './calls.ts'
import { failureOf, fullestLimit } from './failure.ts'
import type { Replies } from './replies.ts'

/** An automation's prompts and replies are wrapped in this tag. */
const HEARTBEAT = /^\s*<heartbeat>/
const DONT_NOTIFY = /<decision>\s*DONT_NOTIFY\s*<\/decision>/
/** A turn that is logged this long after its own start was imported from another agent's history. */
const IMPORTED_AFTER_MS = 10 * MINUTE
const IMPORTED_ID = /^external-import-turn/

/** Where turns begin and end, and what is said in them. */
export class Turns {
  /** Early releases log neither the start nor the end of a turn that completes. */
  marked = false
  /** `codex exec` exits after one turn. A later turn may be run by a terminal that stays open. */
  exitsAfterTurn = false
  private hasExited = false
  private open = false
  private hasPlan = false
  private endsOnReply = false
  /** From a row of its own, which some releases write just before the turn's end. */
  private failure: Failure | undefined
  private limit: UsageLimit | undefined
  /** What the user has just set as a goal, which stands for the prompt of the turn that follows. */
  private newGoal: string | undefined
  /** Nothing has shown yet who started the open turn. */
  private isUnexplained = false
  private isImported = false
  private asksForQuiet = false
  private objectionForm: 'item' | 'message' | undefined

  constructor(
    private readonly send: Send,
    private readonly calls: Calls,
    private readonly replies: Replies,
    private readonly rowTime: () => number,
  ) {}

  start(payload: Row): void {
    // The turn before was never closed, so the process that ran it was killed.
    if (this.open && this.marked) {
      this.calls.dropAll()
      this.send({ kind: 'resumed' })
    }
    this.reset()
    this.marked = true
    this.open = true
    const contextWindow = asNumber(payload.model_context_window)
    if (contextWindow) this.send({ kind: 'facts', facts: { contextWindow } })
    if (this.hasExited) this.noteExit(false)
    this.send({ kind: 'turn-start' })
    this.isUnexplained = true
    const loggedAfterMs = this.rowTime() - (asNumber(payload.started_at) ?? Infinity) * SECOND
    this.isImported = loggedAfterMs > IMPORTED_AFTER_MS || IMPORTED_ID.test(asText(payload.turn_id) ?? '')
    if (asRow(payload.turn_attribution).turn_trigger === 'goal') this.pursueGoal()
  }

  goalUpdated({ status, objective, tokensUsed }: Row): void {
    this.newGoal = status === 'active' && !tokensUsed && !this.open ? asText(objective) : undefined
  }

  /** Codex also reminds the model of its goal within a turn, which starts nothing. */
  pursueGoal(): void {
    if (!this.isUnexplained) return
    this.isUnexplained = false
    if (this.newGoal) this.prompt(`/goal ${this.newGoal}`)
    else this.send({ kind: 'continuation' })
  }

  /** A paginated rollout logs each objection of a Stop hook twice, and a legacy one only as a message. */
  hookObjected(form: 'item' | 'message'): void {
    this.objectionForm ??= form
    if (form === this.objectionForm) this.send({ kind: 'continuation' })
  }

  limitsUpdated(limits: unknown): void {
    const limit = isRow(limits) ? fullestLimit(limits, this.rowTime()) : undefined
    if (!limit) return
    if (limit.usedPercent !== this.limit?.usedPercent) this.send({ kind: 'facts', facts: { limit } })
    this.limit = limit
  }

  /** With a turn open, the next one's start tells whether that was cut off. */
  resume(): void {
    if (!this.open) this.send({ kind: 'resumed' })
  }

  prompt(text: string): void {
    if (!this.marked && this.open) this.end(this.endsOnReply ? 'completed' : 'interrupted')
    if (!this.marked) this.open = true
    this.hasPlan = this.isUnexplained = false
    this.newGoal = undefined
    if (!HEARTBEAT.test(text)) this.send({ kind: 'prompt', text })
  }

  reply(text: string, { phase, delivery, questions }: Row): void {
    this.modelSpoke()
    // A question that does not block is filed as a final answer too.
    const isFinal = phase === 'final_answer' && delivery !== 'async'
    this.endsOnReply = isFinal || (!this.marked && phase !== 'commentary')
    this.asksForQuiet = DONT_NOTIFY.test(text)
    const words = text.includes('</heartbeat>') ? (tagged(text, 'message') ?? text) : text
    this.send({ kind: 'text', text: words, mayEndTurn: this.endsOnReply })
    const [question] = delivery === 'async' ? asRows(questions) : []
    if (question) this.send({ kind: 'question', text: asText(question.title ?? question.question) ?? text })
  }

  plan(text: string): void {
    this.hasPlan = true
    this.reply(text, { phase: 'final_answer' })
  }

  modelSpoke(): void {
    this.endsOnReply = this.isUnexplained = false
    this.failure = undefined
    this.replies.begin()
  }

  error(payload: Row): void {
    this.failure = this.failureOf(payload)
  }

  complete({ error }: Row): void {
    this.marked = true
    const failure = isRow(error) ? this.failureOf(error) : this.failure
    if (failure) this.end('failed', failure)
    else this.end(this.hasPlan ? 'plan' : 'completed')
  }

  abort({ error }: Row): void {
    if (isRow(error)) this.end('failed', this.failureOf(error))
    else this.end('interrupted')
  }

  reset(): void {
    this.open = this.isImported = this.asksForQuiet = false
    this.hasPlan = false
    this.endsOnReply = false
    this.failure = undefined
    this.calls.dropOpen()
    this.replies.abandon()
  }

  private failureOf(error: Row): Failure {
    const failure = failureOf(error, this.rowTime())
    const resetsAt = this.limit?.usedPercent === 100 ? this.limit.resetsAt : 0
    return isLimit(failure) && resetsAt > this.rowTime() ? { ...failure, resetsAt } : failure
  }

  private end(outcome: TurnOutcome, failure?: Failure): void {
    const unattended = this.isImported || (this.asksForQuiet && !failure)
    this.reset()
    this.send({ kind: 'turn-end', outcome, ...(failure && { failure }), ...(unattended && { unattended }) })
    if (this.exitsAfterTurn && this.marked) this.noteExit(true)
  }

  private noteExit(exited: boolean): void {
    this.exitsAfterTurn = false
    this.hasExited = exited
    this.send({ kind: 'facts', facts: { exited } })
  }
}
