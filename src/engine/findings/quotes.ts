/** The ways in which a log's text enters a report: always shortened, and with secrets masked. */
import { maskedExcerpt, presentEvidence } from '../view/evidence.ts'

const QUOTE_LENGTH = 200

export const quote = (text: string, length = QUOTE_LENGTH): string => text && maskedExcerpt(text, length)

export const quoteError = (error: string): string => presentEvidence({ error }).error ?? ''

export const quoteReply = (reply: string): string => presentEvidence({ reply }).reply ?? ''
