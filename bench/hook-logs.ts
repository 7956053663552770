import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { compress, init } from '@bokuweb/zstd-wasm'
import { type AgentId, GeneratedLog } from './logs.ts'

const LOG_BYTES = 100e6
const HOME_FOLDERS: Record<AgentId, string> = { dsh: '.dsh', 'claude-code': '.claude', codex: '.codex' }

export interface HookCase {
  name: string
  payload: object
  settings?: object
  /** A part of what the first call must print. */
  says: string
}

/** A long healthy session that ends in one call made three times. */
function loopingLog(agent: AgentId, home: string, bytes: number): GeneratedLog {
  const log = new GeneratedLog(agent, join(home, HOME_FOLDERS[agent]), 0, Date.now())
  log.growTo(bytes, Date.now())
  const step = JSON.stringify(log.nextStep(Date.now()))
  for (const copy of ['a', 'b', 'c']) {
    log.append(JSON.parse(step.replace(/"(?:id|uuid|call_?id|tool_use_id)":"/gi, `$&${copy}`)))
  }
  log.close()
  return log
}

/** A frame for each row, as DSH writes them at worst. The middle repeats, since packing it would take minutes. */
async function packedDshLog(home: string): Promise<GeneratedLog> {
  await init()
  const log = loopingLog('dsh', home, 2e6)
  const lines = readFileSync(log.file, 'utf8').split(/(?<=\n)/)
  const frames = lines.map((line) => compress(Buffer.from(line), 3))
  const middle = Buffer.concat(frames.slice(1))
  const packed = `${log.file}.zstd`
  writeFileSync(packed, Buffer.concat(frames.slice(0, 1)))
  for (let size = 0; size < LOG_BYTES; size += middle.length) appendFileSync(packed, middle)
  rmSync(log.file)
  return log
}

export async function writeHookCases(home: string): Promise<HookCase[]> {
  const claudeCode = loopingLog('claude-code', home, LOG_BYTES)
  const codex = loopingLog('codex', home, LOG_BYTES)
  const dsh = await packedDshLog(home)
  const payload = (hook_event_name: string, transcript_path: string) => ({
    hook_event_name,
    transcript_path,
    session_id: dsh.id,
    tool_name: 'Bash',
    tool_input: { command: 'git push --force' },
  })
  const alert = (transcript: string) => ({ payload: payload('PostToolUse', transcript), says: '3 identical' })
  return [
    { name: 'pending command', payload: payload('PermissionRequest', claudeCode.file), says: '' },
    { name: 'live alert, Claude Code', ...alert(claudeCode.file) },
    { name: 'live alert, Codex', ...alert(codex.file) },
    { name: 'live alert, DSH', ...alert('') },
    { name: 'live alert, own thresholds', ...alert(claudeCode.file), settings: { findings: { window: 50 } } },
  ]
}
