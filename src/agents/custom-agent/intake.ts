import { randomUUID } from 'node:crypto'
import { homeOf } from '../../sessions/roots.ts'
import { messageOf } from '../../util/errors.ts'
import { customAgent } from './index.ts'
import { appendToSpool } from './spool.ts'
import { storedRow } from './stored-row.ts'
import { parseLine } from './vocabulary.ts'

const MAX_LINE_BYTES = 2 ** 20
const LINE_BREAK = 0x0a

/** Undefined stands for a line that is too long, which is never held whole. */
async function* linesOf(input: AsyncIterable<Buffer>): AsyncGenerator<string | undefined> {
  let parts: Buffer[] = []
  let size = 0
  function add(part: Buffer): void {
    size += part.length
    if (size <= MAX_LINE_BYTES) parts.push(part)
  }
  function take(): string | undefined {
    const line = size > MAX_LINE_BYTES ? undefined : Buffer.concat(parts).toString().trim()
    parts = []
    size = 0
    return line
  }
  for await (let chunk of input) {
    for (let end = chunk.indexOf(LINE_BREAK); end >= 0; end = chunk.indexOf(LINE_BREAK)) {
      add(chunk.subarray(0, end))
      yield take()
      chunk = chunk.subarray(end + 1)
    }
    add(chunk)
  }
  yield take()
}

/** Stores each line as it arrives, and goes on after one that it cannot take: the writer must never be held up. */
export async function takeLines(
  input: AsyncIterable<Buffer>,
  refuse: (lineNumber: number, cause: string) => void,
): Promise<void> {
  const home = homeOf(customAgent)
  const ownSession = randomUUID()
  let lineNumber = 0
  for await (const json of linesOf(input)) {
    lineNumber++
    if (json === '') continue
    const line = json === undefined ? 'longer than 1 MB' : parseLine(json)
    try {
      if (typeof line === 'string') refuse(lineNumber, line)
      else appendToSpool(home, line.session ?? ownSession, storedRow(line, Date.now()), line.pid)
    } catch (error) {
      refuse(lineNumber, messageOf(error))
    }
  }
}
