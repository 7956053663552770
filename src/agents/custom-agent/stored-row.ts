import { createHash } from 'node:crypto'
import { resolve } from 'node:path'
import { maskValues } from '../../engine/view/mask-values.ts'
import type { Row } from '../agent.ts'
import { asRow, asText } from '../shared/fields.ts'
import type { Line } from './vocabulary.ts'

const TEXT_LENGTH = 4000
/** A command or a tool's input is checked for danger, so far more of it is kept. */
const CALL_LENGTH = 64_000

/** Stands for what is left out, so that two long values that differ are not taken for a repeat. */
const digestOf = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 12)

function shortened(value: unknown, length: number): string | undefined {
  const text = asText(value)
  if (text === undefined || text.length <= length) return text
  return `${text.slice(0, length / 2)}\n[… ${digestOf(text)} …]\n${text.slice(-length / 2)}`
}

const fits = (input: unknown): boolean => JSON.stringify(input ?? {}).length <= CALL_LENGTH

function shortenedInput(input: unknown): Row {
  const members = Object.entries(asRow(input)).map(([name, value]) => [
    name,
    shortened(value, TEXT_LENGTH) ?? value,
  ])
  return fits(members) ? Object.fromEntries(members) : { omitted: digestOf(JSON.stringify(input)) }
}

/** What the spool keeps of a line. It is masked before it is cut, because half a secret is not recognised as one. */
export function storedRow({ v: _v, session: _session, pid: _pid, cwd, ...line }: Line, at: number): Row {
  const row: Row = { at, ...maskValues(line), cwd: cwd && resolve(cwd) }
  for (const name of ['text', 'title', 'question', 'error']) row[name] = shortened(row[name], TEXT_LENGTH)
  const command = shortened(row.command, CALL_LENGTH)
  const input = fits(row.input) ? row.input : shortenedInput(row.input)
  return command === row.command && input === row.input ? row : { ...row, command, input, isCut: true }
}
