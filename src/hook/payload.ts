import type { Readable } from 'node:stream'
import type { Row } from '../agents/agent.ts'
import { asRow, parseJson } from '../agents/shared/fields.ts'

const MAX_BYTES = 16 * 1024 * 1024
const PATIENCE_MS = 2000

/** Empty for input that is too long or no JSON object. Rejects if it does not end in time. */
export async function readPayload(input: Readable): Promise<Row> {
  const chunks: Buffer[] = []
  let bytes = 0
  const deadline = setTimeout(() => input.destroy(), PATIENCE_MS).unref()
  // Past the limit the rest is still taken, since an agent reports a write that fails.
  for await (const chunk of input) {
    bytes += chunk.length
    if (bytes <= MAX_BYTES) chunks.push(chunk)
  }
  clearTimeout(deadline)
  return bytes > MAX_BYTES ? {} : asRow(parseJson(new TextDecoder().decode(Buffer.concat(chunks))))
}
