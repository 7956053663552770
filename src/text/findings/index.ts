import type {
  AwaySummary,
  Counts,
  EventLine,
  Finding,
  Level,
  SpinePoint,
  TurnSummary,
} from '../../engine/findings/types.ts'
import type { Language } from '../language.ts'
import { describeEventLine, describeFinding, describeSpinePoint } from './entries.ts'
import { describeAway, describeCounts, describeTurn } from './summaries.ts'
import { VOCABULARIES } from './vocabularies.ts'

/** Words for what a read of a log yields. Each is one line, safe for a terminal or a page. */
export const insightWords = (language: Language) => ({
  headings: VOCABULARIES[language].headings,
  level: (level: Level) => VOCABULARIES[language].levels[level],
  finding: (finding: Finding) => describeFinding(finding, language),
  spinePoint: (point: SpinePoint) => describeSpinePoint(point, language),
  eventLine: (line: EventLine) => describeEventLine(line, language),
  turn: (turn: TurnSummary) => describeTurn(turn, language),
  away: (away: AwaySummary) => describeAway(away, language),
  counts: (counts: Counts) => describeCounts(counts, language),
})
