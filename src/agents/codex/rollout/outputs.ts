import type { Row } from '../../agent.ts'
import { asNumber, asRow, asRows, asText, parseJson } from '../../shared/fields.ts'
import { cellKey, processKey } from './call-shapes.ts'

/** What a call returned. Codex sets no error flag, so all of this is read from the text. */
export interface Output {
  /** Without the header and fields that differ on every call. */
  text: string
  /** The tool itself went wrong, or was not allowed to run. */
  fault?: 'failed' | 'denied'
  /** Of each command that ended. */
  exitCodes: number[]
  /** The commands and scripts that go on running. */
  running: string[]
}

const HAS_HEADER =
  /^(?:Chunk ID:|Wall time|Command:|Exit code:|Script (?:completed|failed|running|terminated))/
const HEADER_END = '\nOutput:'
const EXIT_CODE = /^(?:Process exited with code|Exit code:) (-?\d+)$/m
const PROCESS_ID = /^Process running with session ID (\d+)$/m
const CELL_ID = /^Script running with cell ID (\S+)/
const TIMED_OUT = /^command timed out after \d+ milliseconds/
const NOISY_FIELD =
  /\\?"(?:chunk_id|wall_time_seconds|original_token_count|session_id)\\?":\s*(?:\\?"\w*\\?"|[\d.e-]+),?/g

const DENIAL =
  /^(?:Wall time.*\n)?aborted\b|^(?:exec command|patch) rejected\b|^Rejected\(|^user (?:rejected|cancelled) /
const TOOL_ERROR =
  /^(?:(?:[a-z_/]+ ){1,2}failed\b|failed (?:to|in) |unsupported (?:custom tool )?call|execution error)/
const REFUSED = /\bRejected\(|\brejected by user\b/

function faultOf(text: string): Output['fault'] {
  if (DENIAL.test(text)) return 'denied'
  if (!TOOL_ERROR.test(text)) return undefined
  return REFUSED.test(text) ? 'denied' : 'failed'
}

/** Returns the text that follows the header. */
function readHeader(text: string, output: Output): string | undefined {
  // The header may quote a command of many lines, so its end is looked for after the wall time.
  const wallTime = HAS_HEADER.test(text) ? text.indexOf('Wall time') : -1
  const end = wallTime < 0 ? -1 : text.indexOf(HEADER_END, wallTime)
  if (end < 0) return undefined
  const header = text.slice(text.startsWith('Command:') ? wallTime : 0, end)
  const exitCode = EXIT_CODE.exec(header)?.[1]
  const running = processKey(PROCESS_ID.exec(header)?.[1]) ?? cellKey(CELL_ID.exec(header)?.[1])
  if (exitCode !== undefined) output.exitCodes.push(Number(exitCode))
  if (running) output.running.push(running)
  if (header.startsWith('Script failed')) output.fault = 'failed'
  return text.slice(end + HEADER_END.length + 1)
}

/** A command's result as a script prints it, or as early releases wrote it. */
function readRecord(text: string, output: Output): string | undefined {
  if (!text.startsWith('{"chunk_id":') && !text.startsWith('{"output":')) return undefined
  const record = asRow(parseJson(text))
  const exitCode = asNumber(record.exit_code) ?? asNumber(asRow(record.metadata).exit_code)
  const running = processKey(record.session_id)
  if (exitCode !== undefined) output.exitCodes.push(exitCode)
  else if (running) output.running.push(running)
  return exitCode !== undefined || running ? asText(record.output) : undefined
}

/** Two screenshots of one path are different results, and their size is enough to show it. */
const textOfBlock = (block: Row): string =>
  asText(block.text) ?? `[${asText(block.type)} ${asText(block.image_url)?.length ?? 0}]`

/** A script prints its commands' results as it likes: whole, in part, or inside other values. */
function readPrinted(blocks: readonly string[], output: Output): void {
  const printed = blocks
    .filter(Boolean)
    .map((text) => readRecord(text, output) ?? text.replace(NOISY_FIELD, ''))
  output.text = printed.join('\n')
  if (output.fault && REFUSED.test(printed.at(-1) ?? '')) output.fault = 'denied'
}

export function readOutput(raw: unknown): Output {
  const output: Output = { text: '', exitCodes: [], running: [] }
  const blocks = Array.isArray(raw)
    ? asRows(raw).map(textOfBlock)
    : [asText(raw) ?? asText(asRow(raw).content) ?? '']
  const first = blocks[0] ?? ''
  const body = readHeader(first, output) ?? readRecord(first, output)
  if (body === undefined) output.fault = faultOf(first)
  else blocks[0] = body.replace(TIMED_OUT, 'command timed out')
  if (first.startsWith('Script ')) readPrinted(blocks, output)
  else output.text = blocks.join('\n')
  return output
}
