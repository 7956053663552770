import type { AwaySummary, Counts, TurnSummary } from '../../engine/findings/types.ts'
import { STATE_OF_REASON } from '../../engine/view/snapshot.ts'
import { formatCompact, formatCount, formatDuration } from '../format.ts'
import type { Language } from '../language.ts'
import { excerpt } from '../visible.ts'
import { VOCABULARIES } from './vocabularies.ts'
import type { CountName } from './words.ts'

export const FILES_NAMED = 3
const FILE_NAME_LIMIT = 40
const ALARM_STATES = ['dangerous', 'erroring', 'stuck', 'waiting'] as const
const ALWAYS_SHOWN = ['turns', 'steps', 'modelCalls', 'toolCalls', 'failures', 'retries'] as const
const SHOWN_IF_ANY = ['subagents', 'compactions'] as const

/** A phrase for a count, and none for zero. */
const ifAny = (count: number, phrase: (count: number) => string): string[] =>
  count > 0 ? [phrase(count)] : []

export function describeTurn(turn: TurnSummary, language: Language): string {
  const { turn: words, comma } = VOCABULARIES[language]
  const parts = [
    words.outcomes[turn.outcome](formatDuration(turn.last.at - turn.first.at, language)),
    ...ifAny(turn.toolCalls, words.calls),
    ...ifAny(turn.failures, words.failed),
    ...ifAny(turn.filesChanged, words.files),
  ]
  return words.summary(words.name(turn.number), parts.join(comma))
}

/** Up to three sentences: what was done, which alarms rang, and what to verify. */
export function describeAway(away: AwaySummary, language: Language): string {
  const { away: words, space } = VOCABULARIES[language]
  const { count: files, paths } = away.filesChanged
  const names = paths
    .slice(0, FILES_NAMED)
    .map((path) => excerpt(path.split(/[\\/]/).at(-1) ?? path, FILE_NAME_LIMIT))
  const done = [
    ...ifAny(away.turnsFinished, words.finished),
    ...ifAny(away.turnsFailed, words.failed),
    ...ifAny(files, () => words.changed(names, files - names.length)),
  ]
  const alarms = ALARM_STATES.flatMap((state) => {
    const ofState = away.alarms.filter(({ reason }) => STATE_OF_REASON[reason] === state)
    return ifAny(
      ofState.reduce((sum, { count }) => sum + count, 0),
      words.alarms[state],
    )
  })
  return [
    ...ifAny(done.length, () => words.did(done)),
    ...ifAny(alarms.length, () => words.raised(alarms)),
    ...ifAny(away.toVerify.length, words.toVerify),
  ].join(space)
}

export function describeCounts(
  counts: Counts,
  language: Language,
): { name: CountName; label: string; value: string }[] {
  const labels = VOCABULARIES[language].counts
  const names = [...ALWAYS_SHOWN, ...SHOWN_IF_ANY.filter((name) => counts[name] > 0)]
  return [
    ...names.map((name) => ({ name, label: labels[name], value: formatCount(counts[name], language) })),
    { name: 'tokens', label: labels.tokens, value: formatCompact(counts.tokens.total, language) },
  ]
}
