import type { Counts, SessionReport } from '../../engine/findings/types.ts'
import { formatClock, formatCount, formatDuration } from '../format.ts'
import type { Language } from '../language.ts'
import { sessionName } from '../session-name.ts'
import { visible } from '../visible.ts'
import { describeFinding, describeSpinePoint, type Entry } from './entries.ts'
import { describeCounts, describeTurn } from './summaries.ts'
import { VOCABULARIES } from './vocabularies.ts'

const TOKEN_KINDS = ['input', 'output', 'cacheRead', 'cacheWrite'] as const

export type NamedReport = SessionReport & { project: string }

/** How a terminal sets text apart. */
export type Styles = Record<'strong' | 'faint', (text: string) => string>

interface Page {
  language: Language
  styles: Styles
  /** The time of day, with the date where it is not that of the session's start. */
  clock(at: number): string
}

/** A Chinese character takes two columns. */
const columnsOf = (text: string): number => text.length + (text.match(/\p{Script=Han}/gu)?.length ?? 0)

function table(
  rows: readonly (readonly [label: string, value: string, note: string])[],
  { styles }: Page,
): string[] {
  const widest = (column: 0 | 1) => Math.max(...rows.map((row) => columnsOf(row[column])))
  const width = widest(0) + 2 + widest(1)
  return rows.map(([label, value, note]) => {
    const line = label + ' '.repeat(width - columnsOf(label + value)) + value
    return note ? `${line}  ${styles.faint(note)}` : line
  })
}

function timed(at: number, { title, detail }: Entry, { clock, styles }: Page): string[] {
  const time = clock(at)
  const heading = `${styles.faint(time)}  ${title}`
  return detail ? [heading, `${' '.repeat(columnsOf(time))}  ${styles.faint(detail)}`] : [heading]
}

function header(report: NamedReport, { language, styles, clock }: Page, now: number): string[] {
  const { title, agentName, model, id, cwd, startedAt, lastEventAt } = report
  const joined = (...parts: (string | undefined)[]) => visible(parts.filter(Boolean).join(' · '))
  const span = `${formatClock(startedAt, language, { now })} – ${clock(lastEventAt)}`
  return [
    styles.strong(joined(sessionName(report), title)),
    joined(agentName, model, ...(startedAt ? [span, formatDuration(lastEventAt - startedAt, language)] : [])),
    styles.faint(joined(id, cwd)),
  ]
}

function totals(counts: Counts, page: Page): string[] {
  const { tokenKinds, comma } = VOCABULARIES[page.language]
  const kinds = TOKEN_KINDS.filter((kind) => counts.tokens[kind] > 0)
    .map((kind) => `${formatCount(counts.tokens[kind], page.language)} ${tokenKinds[kind]}`)
    .join(comma)
  const rows = describeCounts(counts, page.language)
  return table(
    rows.map(({ name, label, value }) => [label, value, name === 'tokens' ? kinds : '']),
    page,
  )
}

function tools({ tools }: Counts, page: Page): string[] {
  const { failed } = VOCABULARIES[page.language].turn
  return table(
    tools.map(({ tool, calls, failures }) => [
      visible(tool),
      formatCount(calls, page.language),
      failures ? failed(failures) : '',
    ]),
    page,
  )
}

const leftOut = (count: number, { language }: Page): string[] =>
  count > 0 ? [VOCABULARIES[language].earlier(formatCount(count, language))] : []

function findings({ findings, counts }: SessionReport, page: Page): string[] {
  const { levels, noFindings } = VOCABULARIES[page.language]
  const lines = findings.flatMap((finding) => {
    const { title, detail } = describeFinding(finding, page.language)
    const level = finding.level === 'critical' ? page.styles.strong(levels.critical) : levels.warning
    return timed(finding.last.at, { title: `${level}  ${title}`, detail }, page)
  })
  return lines.length > 0 ? [...lines, ...leftOut(counts.findings - findings.length, page)] : [noFindings]
}

function turns({ turns, counts }: SessionReport, page: Page): string[] {
  const lines = turns
    .toReversed()
    .flatMap((turn) =>
      timed(turn.first.at, { title: describeTurn(turn, page.language), detail: visible(turn.prompt) }, page),
    )
  return [...lines, ...leftOut(counts.turns - turns.length, page)]
}

/** The whole report for a terminal. Every list is newest first. */
export function reportLines(report: NamedReport, language: Language, styles: Styles, now: number): string[] {
  const page = {
    language,
    styles,
    clock: (at: number) => formatClock(at, language, { now: report.startedAt }),
  }
  const { headings } = VOCABULARIES[language]
  const section = (heading: string, lines: string[]) =>
    lines.length > 0 ? ['', styles.strong(heading), ...lines.map((line) => `  ${line}`)] : []
  const spine = report.spine.flatMap((point) =>
    timed(point.ref.at, describeSpinePoint(point, language), page),
  )
  return [
    ...header(report, page, now),
    ...section(headings.findings, findings(report, page)),
    ...section(headings.report, totals(report.counts, page)),
    ...section(headings.tools, tools(report.counts, page)),
    ...section(headings.spine, spine),
    ...section(headings.turns, turns(report, page)),
  ]
}
