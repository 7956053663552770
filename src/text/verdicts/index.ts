import { type ShownState, shownState } from '../../engine/notify/dot.ts'
import { captionOf } from '../../engine/view/names.ts'
import { plainProse } from '../../engine/view/prose.ts'
import type { Evidence, Reason, SessionView } from '../../engine/view/snapshot.ts'
import { en } from '../en/verdicts.ts'
import { formatClock, formatDuration } from '../format.ts'
import { fr } from '../fr/verdicts.ts'
import type { Language, Translated } from '../language.ts'
import { relativePaths } from '../paths.ts'
import { sessionName } from '../session-name.ts'
import { excerpt, shorten, visible } from '../visible.ts'
import { zh } from '../zh/verdicts.ts'
import type { Particulars, Remedy, VerdictWords } from './words.ts'

const WORDS: Translated<VerdictWords> = { en, zh, fr }

const NAME_LIMIT = 60
const INLINE_LIMIT = 60
const WHOLE_COMMAND_LIMIT = 80
const QUOTE_LIMIT = 200

/** Text from the log: `code` for a command or what one printed, else prose. */
export interface Quote {
  text: string
  code: boolean
}

/** Every member is one line, safe for a terminal, menu, notification or page. */
export interface SessionText {
  /** "shop · fix-tax" */
  name: string
  /** What it works on now. */
  caption: string
  /** "Dangerous" */
  label: string
  /** The label, or "Dismissed". */
  standing: string
  /** How long the verdict has held. */
  duration: string
  /** A notification's title: "shop-api is going in circles". */
  headline: string
  /** A notification's body: the evidence. */
  body: string
  /** A notification's last line, with the caption and the agent. */
  source: string
  /** One sentence, evidence included. */
  why: string
  /** `why` in two parts, for a page that sets the evidence apart. */
  lead: string
  quote?: Quote
  /** What to do about a fault. */
  next?: string
}

/** Their headline already says all that `lead` would. */
const QUOTE_IS_BODY: ReadonlySet<Reason> = new Set([
  'destructive',
  'approval',
  'question',
  'plan',
  'handed-back',
  'turn-failed',
])

export const stateLabel = (state: ShownState, language: Language): string => WORDS[language].states[state]

export function describeSession(session: SessionView, language: Language, now: number): SessionText {
  const words = WORDS[language]
  const { reason, evidence } = session
  const caption = excerpt(captionOf(session), NAME_LIMIT)
  const phrasing = (evidence.hasReset ? words.limitReset : words.reasons[reason])(
    particulars(session, language, now),
  )
  const quote = quoteOf(session)
  const placed = (sentence: string) =>
    evidence.subagent === undefined
      ? sentence
      : words.inSubagent(excerpt(evidence.subagent, NAME_LIMIT), sentence)
  const lead = phrasing.lead + (evidence.unchecked ? words.unchecked[evidence.unchecked] : '')
  const quoted =
    quote && (reason === 'handed-back' ? `${quote.text} · ${lead}` : words.quoting(lead, quote.text))
  const why = placed(phrasing.sentence || quoted || lead)
  const remedy = remedyOf(session)
  const label = words.states[shownState(session)]
  return {
    name: sessionName(session),
    caption,
    label,
    standing: session.dismissed ? words.dismissed : label,
    duration: formatDuration(now - session.since, language),
    headline: phrasing.headline,
    body: quote && QUOTE_IS_BODY.has(reason) && !evidence.unchecked ? quote.text : why,
    source: [caption, visible(session.agentName)].filter(Boolean).join(' · '),
    why,
    lead: placed(lead),
    quote,
    next: remedy && words.nextSteps[remedy],
  }
}

/** One line for each agent and machine whose usage limit is nearly used up, by its latest word. */
export function limitWarnings(sessions: readonly SessionView[], language: Language, now: number): string[] {
  const warnings = new Map<string, string>()
  for (const { agentName, host, limit } of sessions.toSorted((a, b) => a.lastEventAt - b.lastEventAt)) {
    if (!limit || limit.resetsAt <= now) continue
    const agent = visible(host ? `${agentName}@${host}` : agentName)
    const resets = formatClock(limit.resetsAt, language, { now })
    warnings.set(agent, WORDS[language].nearLimit(agent, Math.floor(limit.usedPercent), resets))
  }
  return [...warnings.values()]
}

function particulars(session: SessionView, language: Language, now: number): Particulars {
  const { evidence } = session
  const name = sessionName(session)
  return {
    who: evidence.subagent === undefined ? name : WORDS[language].subagentOf(name),
    probably: evidence.basis === 'inferred',
    call: excerpt(callText(evidence), INLINE_LIMIT),
    editor: excerpt(evidence.editor ?? '', NAME_LIMIT),
    job: excerpt(evidence.job ?? '', INLINE_LIMIT),
    count: evidence.count ?? 0,
    cycle: evidence.cycle ?? 1,
    restartedBy: evidence.restartedBy,
    failure: evidence.failure?.kind ?? 'other',
    turn: evidence.turnMs === undefined ? '' : formatDuration(evidence.turnMs, language),
    goesOn: evidence.goesOnAt === undefined ? '' : formatClock(evidence.goesOnAt, language, { now }),
    resets: evidence.resetsAt === undefined ? '' : formatClock(evidence.resetsAt, language, { now }),
    noReply: evidence.noReply === true,
    limit: formatDuration(evidence.limitMs ?? 0, language),
  }
}

const callText = ({ call }: Evidence): string => call?.subject || call?.tool || ''

function quoteOf({ reason, evidence, cwd }: SessionView): Quote | undefined {
  const quote = (text: string | undefined, code: boolean) =>
    text?.trim() ? { text: excerpt(text, QUOTE_LIMIT), code } : undefined
  const prose = (text = '') => quote(relativePaths(plainProse(text), cwd), false)
  switch (reason) {
    case 'destructive':
      return quote(destructivePart(evidence), true)
    case 'question':
    case 'plan':
      return prose(evidence.call?.subject)
    case 'handed-back':
      return quote(relativePaths(evidence.reply ?? '', cwd), false)
    case 'turn-failed':
    case 'retrying':
      return evidence.hasReset ? undefined : prose(evidence.failure?.message)
    case 'failing':
      return quote(evidence.error || callText(evidence), true)
    case 'background':
      return quote(evidence.job, true)
    default: {
      // A command that awaits a decision is shown as it will run. Only a file's name is shortened.
      const call = callText(evidence)
      const isExact = reason === 'approval' && !call.startsWith(cwd)
      return quote(isExact ? call : relativePaths(call, cwd), true)
    }
  }
}

/** A short command whole. Of a long one, the part that destroys, with a mark on each side that has more. */
function destructivePart(evidence: Evidence): string {
  const command = visible(callText(evidence))
  const part = visible(evidence.destructive ?? '')
  if (!part) return command
  if (!command) return part
  if (shorten(command, WHOLE_COMMAND_LIMIT) === command && command.includes(part)) return command
  return `${command.startsWith(part) ? '' : '… '}${part}${command.endsWith(part) ? '' : ' …'}`
}

function remedyOf({ reason, cause, evidence }: SessionView): Remedy | undefined {
  const kind = evidence.failure?.kind ?? 'other'
  if (reason === 'turn-failed') return evidence.hasReset ? undefined : kind
  // No number of retries cures these two.
  if (reason === 'retrying') return kind === 'quota' || kind === 'access' ? kind : 'retrying'
  return cause === 'capacity' ? 'overloaded' : cause
}
