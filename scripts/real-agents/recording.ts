import { execFileSync } from 'node:child_process'
import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync, statSync, utimesSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { RealAgent } from './agent.ts'
import { writeFiles } from './files.ts'
import { HOME, RECORDINGS } from './places.ts'

/** No scripted text is this long. What is, is the agent's own prompt or a tool's description. */
const BUILT_IN_LENGTH = 1000
const MACHINE_IDS = ['/etc/machine-id', '/proc/sys/kernel/random/boot_id']
  .filter(existsSync)
  .map((file) => readFileSync(file, 'utf8').trim())

/** Keeps a tag at the start, by which a decoder may know the text. */
const withoutBuiltIn = (_key: string, value: unknown) =>
  typeof value === 'string' && value.length > BUILT_IN_LENGTH
    ? `${/^<[^>]+>/.exec(value)?.[0] ?? ''}[built-in text removed]`
    : value

function cleanJson(json: string): string {
  const anonymous = MACHINE_IDS.reduce((text, id) => text.replaceAll(id, id.replace(/\w/g, '0')), json)
  try {
    return JSON.stringify(JSON.parse(anonymous), withoutBuiltIn)
  } catch {
    // The agent is still writing it.
    return anonymous
  }
}

const cleanLines = (bytes: Buffer): string => bytes.toString().split('\n').map(cleanJson).join('\n')
const zstd = (option: string, input: Buffer | string): Buffer => execFileSync('zstd', [option], { input })

function clean(name: string, bytes: Buffer): Buffer | string {
  if (name.endsWith('.jsonl.zstd')) return zstd('-c', cleanLines(zstd('-dc', bytes)))
  if (name.endsWith('.jsonl')) return cleanLines(bytes)
  return /\.(json|pid)$/.test(name) ? cleanJson(bytes.toString()) : bytes
}

/** Copies the agent's session files as they are now, and adds the right verdict to the agent's table, as in `test/fixtures`. */
export function record(agent: RealAgent, name: string, verdict: string, label: string): void {
  const [home, copy] = [join(HOME, agent.home), join(RECORDINGS, name)]
  const copiedAt = Date.now()
  rmSync(copy, { recursive: true, force: true })
  for (const file of readdirSync(home, { recursive: true, encoding: 'utf8' })) {
    if (!agent.sessionFiles.test(file)) continue
    const { atime, mtime } = statSync(join(home, file))
    writeFiles(copy, { [file]: clean(file, readFileSync(join(home, file))) })
    utimesSync(join(copy, file), atime, mtime)
  }
  const table = join(RECORDINGS, `${dirname(name)}-expected.tsv`)
  if (!existsSync(table))
    appendFileSync(table, 'home\tcopied_at_ms\tafter_s\tneeds\texpected\treally_doing\n')
  appendFileSync(table, `${[name, copiedAt, 0, 'owner', verdict, label].join('\t')}\n`)
}
