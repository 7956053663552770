// These lines are for the model, so they are in English whatever the user's language. A model trusts them
// more than a tool's output, so nothing of a log goes into them but counts and a plain tool name.
import type { FinishedTurn, LiveFinding, LiveRule } from '../engine/findings/live.ts'

const PLAIN_TOOL_NAME = /^[a-z][a-z_-]{0,39}$/i
/** More would not fit a line of about 40 tokens, and would add nothing to the advice. */
const MAX_OBSERVATIONS = 2

const calls = ({ evidence: { tool = '' } }: LiveFinding): string =>
  `${PLAIN_TOOL_NAME.test(tool) ? tool : 'tool'} calls`

const OBSERVATIONS: Record<LiveRule, (finding: LiveFinding) => string> = {
  'identical-calls': (finding) => `you made ${finding.count} identical ${calls(finding)} in a row`,
  'similar-calls': (finding) => `you made ${finding.count} near-identical ${calls(finding)} in a row`,
  cycle: ({ count, evidence }) => `you repeated a cycle of ${evidence.cycle?.length} calls ${count} times`,
  'same-error': ({ count }) => `the same error has occurred ${count} times`,
  'error-rate': ({ count, evidence }) => `${count} of your last ${evidence.outOf} calls failed`,
}

const LOOP_ADVICE = 'Unless you expect a different result, use what you have or try another approach.'
const ERROR_ADVICE = 'Read the error and fix its cause before you try again.'
const CRITICAL_ADVICE = 'Stop and change your approach, or tell the user what is blocking you.'

/** One line for all that one call brought about. The findings come most pressing first. */
export function correctiveLine(findings: readonly LiveFinding[]): string | undefined {
  const [first] = findings
  if (!first) return undefined
  const seen = findings.slice(0, MAX_OBSERVATIONS).map((finding) => OBSERVATIONS[finding.rule](finding))
  const isError = first.rule === 'same-error' || first.rule === 'error-rate'
  const advice = first.level === 'critical' ? CRITICAL_ADVICE : isError ? ERROR_ADVICE : LOOP_ADVICE
  return `Beckon (${first.level}): ${seen.join(', and ')}. ${advice}`
}

const ENDINGS: Record<FinishedTurn['outcome'], string> = {
  completed: 'completed',
  plan: 'ended with a plan',
  failed: 'failed',
  interrupted: 'was interrupted',
  open: 'is still open',
}

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`

export function turnLine({ outcome, toolCalls, failures, filesChanged, isPartial }: FinishedTurn): string {
  const work = `${counted(toolCalls, 'tool call')}, ${failures} failed, ${counted(filesChanged, 'file')} changed`
  return `Beckon: the last turn ${ENDINGS[outcome]}, with ${isPartial ? 'at least ' : ''}${work}.`
}
