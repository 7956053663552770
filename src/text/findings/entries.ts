import type { EventLine, Finding, SpinePoint } from '../../engine/findings/types.ts'
import { formatCount, formatPercent } from '../format.ts'
import type { Language } from '../language.ts'
import { excerpt, visible } from '../visible.ts'
import { describeTurn } from './summaries.ts'
import { VOCABULARIES } from './vocabularies.ts'

const NAME_LIMIT = 40

/** `detail` is the log's own text, and may be empty. */
export interface Entry {
  title: string
  detail: string
}

const entry = (title: string, ...details: (string | undefined)[]): Entry => ({
  title,
  detail: visible(details.filter(Boolean).join(' → ')),
})

export function describeFinding({ rule, count, evidence }: Finding, language: Language): Entry {
  const words = VOCABULARIES[language]
  const { tool = '', subject, error, cycle = [], outOf = count, subagent } = evidence
  const title = words.findings[rule]({
    count: formatCount(count, language),
    again: count > 1 ? words.again(formatCount(count, language)) : '',
    outOf: formatCount(outOf, language),
    share: formatPercent(count / outOf, language),
    period: cycle.length,
    tool: excerpt(tool, NAME_LIMIT),
  })
  const placed = subagent === undefined ? title : words.inSubagent(title, excerpt(subagent, NAME_LIMIT))
  return entry(placed, ...cycle, subject, error)
}

export function describeSpinePoint(point: SpinePoint, language: Language): Entry {
  const words = VOCABULARIES[language].spine
  switch (point.kind) {
    case 'prompt':
      return entry(words.prompt, point.text)
    case 'approval':
      return entry(words.approvals[point.answer], point.subject || point.tool || words.notVisible)
    case 'declined':
      return entry(words.declined, point.subject || point.tool)
    case 'question':
      return entry(words.question(point.answer !== undefined), point.subject, point.answer)
    case 'plan':
      return entry(words.plan(point.answer !== undefined), point.subject)
    case 'failures':
      return entry(
        words.failures(formatCount(point.count, language)),
        point.subject || point.tool,
        point.error,
      )
    case 'subagent':
      return entry(words.subagent(point.finished), point.label)
    case 'compaction':
      return entry(words.compaction)
    case 'turn-end':
      return entry(describeTurn(point.turn, language), point.turn.failure?.message || point.turn.reply)
  }
}

export function describeEventLine({ kind, text, tool, outcome }: EventLine, language: Language): Entry {
  const { lines, spine } = VOCABULARIES[language]
  const titles: Record<string, string> = kind === 'turn-end' ? lines.turnEnds : lines.results
  switch (kind) {
    case 'call':
      return entry(tool ? excerpt(tool, NAME_LIMIT) : lines.call, text)
    case 'approval-decided':
      return entry(spine.approvals[outcome === 'ok' ? 'allowed' : 'denied'])
    case 'result':
    case 'turn-end':
      return entry(titles[outcome ?? ''] ?? '', text)
    default:
      return entry(lines[kind], text)
  }
}
