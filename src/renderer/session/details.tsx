import type { ComponentChildren } from 'preact'
import type { AwaySummary, Finding, SpinePoint } from '../../engine/findings/types.ts'
import type { SessionView } from '../../engine/view/snapshot.ts'
import { insightWords } from '../../text/findings/index.ts'
import { FILES_NAMED } from '../../text/findings/summaries.ts'
import { formatClock, formatCount } from '../../text/format.ts'
import { visible } from '../../text/visible.ts'
import { ask } from '../bridge.ts'
import { usePage, useRelativePaths } from '../context.ts'
import type { SessionDetails } from '../contract.ts'
import { Section } from '../frame.tsx'
import { useLoaded } from '../hooks.ts'
import { HitRateLine } from '../notes/parts.tsx'
import { withNotes } from '../notes/spine.ts'
import { Entries, type Entry } from './entries.tsx'
import { Reply } from './reply.tsx'

/** What the log tells, around the activity band in `children`. Each part shows only if it has something to say. */
export function Details({ session, children }: { session: SessionView; children: ComponentChildren }) {
  const { key, host, lastEventAt, episode, evidence } = session
  const { words, currentNotes } = usePage()
  const version = `${lastEventAt} ${episode} ${currentNotes[key]?.at}`
  const { status, value } = useLoaded(() => ask('details', key), version)
  if (!value) {
    const note = status === 'loading' ? words.loading : words.session.unreadable
    return <p class="section secondary">{host ? words.session.remote(visible(host)) : note}</p>
  }
  const { reply, away, report, awaySince } = value
  const isQuotedWhole = reply?.blocks.length === 1 && reply.blocks[0]?.text === evidence.reply
  const findings = report.findings.length > 0 && <Findings sessionKey={key} findings={report.findings} />
  const areFindingsRecent = report.findings.some(({ last }) => last.at >= awaySince)
  return (
    <>
      {reply && !isQuotedWhole && <Reply sessionKey={key} reply={reply} />}
      {away && <Away sessionKey={key} away={away} />}
      {children}
      {areFindingsRecent && findings}
      {report.spine.length > 0 && <Spine sessionKey={key} details={value} />}
      {!areFindingsRecent && findings}
      <Report report={report} />
    </>
  )
}

function Away({ sessionKey, away }: { sessionKey: string; away: AwaySummary }) {
  const { language, words, now } = usePage()
  const insight = insightWords(language)
  const shorten = useRelativePaths(sessionKey)
  const { count, paths } = away.filesChanged
  return (
    <Section
      heading={insight.headings.away}
      aside={words.session.since(formatClock(away.since, language, { now }))}
    >
      <p>{insight.away(away)}</p>
      {count > FILES_NAMED && (
        <ul class="changed-files">
          {paths.map((path) => (
            <li key={path} class="path">
              {visible(shorten(path))}
            </li>
          ))}
          {count > paths.length && <li class="path">…</li>}
        </ul>
      )}
    </Section>
  )
}

function toneOf(point: SpinePoint): Entry['tone'] {
  if (point.kind === 'failures' || (point.kind === 'turn-end' && point.turn.outcome === 'failed'))
    return 'warning'
  return point.kind === 'prompt' ? 'user' : 'plain'
}

function Spine({ sessionKey, details }: { sessionKey: string; details: SessionDetails }) {
  const { language } = usePage()
  const insight = insightWords(language)
  const entries = details.report.spine.map((point) => ({
    ...insight.spinePoint(point),
    id: [point.kind, point.ref.file, point.ref.offset, point.ref.index].join(),
    at: point.ref.at,
    points: [point.ref],
    tone: toneOf(point),
  }))
  return (
    <Section heading={insight.headings.spine}>
      <Entries kind="spine" sessionKey={sessionKey} entries={withNotes(entries, details.notes, language)} />
      {details.hitRate && <HitRateLine rate={details.hitRate} />}
    </Section>
  )
}

function Findings({ sessionKey, findings }: { sessionKey: string; findings: Finding[] }) {
  const insight = insightWords(usePage().language)
  const entries = findings.map((finding) => ({
    ...insight.finding(finding),
    id: finding.id,
    at: finding.last.at,
    points: [finding.last],
    tone: finding.level,
    tag: finding.level === 'critical' ? insight.level(finding.level) : undefined,
  }))
  return (
    <Section heading={insight.headings.findings}>
      <Entries kind="findings" sessionKey={sessionKey} entries={entries} />
    </Section>
  )
}

function Report({ report: { counts, model } }: Pick<SessionDetails, 'report'>) {
  const { language, words } = usePage()
  const insight = insightWords(language)
  return (
    <Section heading={insight.headings.report} aside={model && visible(model)}>
      <dl class="counts">
        {insight.counts(counts).map(({ name, label, value }) => (
          <div key={name}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      {counts.tools.length > 0 && (
        <dl class="counts tools">
          {counts.tools.map(({ tool, calls, failures }) => (
            <div key={tool}>
              <dt>{visible(tool)}</dt>
              <dd>
                {failures > 0 && <span class="secondary">{words.session.failed(failures)} · </span>}
                {formatCount(calls, language)}
              </dd>
            </div>
          ))}
        </dl>
      )}
    </Section>
  )
}
