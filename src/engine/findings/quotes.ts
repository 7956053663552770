/** The ways in which a log's text enters a report: always shortened, and with secrets masked. */
import { maskedExcerpt, presentEvidence } from '../view/evidence.ts'
import { plainProse, type TextBlock, textBlocks, withoutJson } from '../view/prose.ts'
import { maskSecrets } from '../view/secrets.ts'

const QUOTE_LENGTH = 200
const WHOLE_LENGTH = 100_000
/** Enough to fill a quote once its marks are gone. */
const PROSE_READ = 2000

export const quote = (text: string, length = QUOTE_LENGTH): string => text && maskedExcerpt(text, length)

export const quoteError = (error: string): string => presentEvidence({ error }).error ?? ''

export const quoteReply = (reply: string): string => presentEvidence({ reply }).reply ?? ''

/** For what a person or a model wrote: one line, with no marks of Markdown or JSON. */
export const quoteProse = (text: string, length = QUOTE_LENGTH): string =>
  quote(plainProse(quote(withoutJson(text), PROSE_READ)), length)

/** Masked again once its marks are gone, since one may have stood between a secret and its name. */
export const quoteWhole = (text: string): TextBlock[] =>
  textBlocks(quote(text, WHOLE_LENGTH)).map((block) => ({ ...block, text: maskSecrets(block.text) }))
