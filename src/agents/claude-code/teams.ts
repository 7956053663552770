import { readdirSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { readSmallFile } from '../../os/small-file.ts'
import { asRow, asText, parseJson } from '../shared/fields.ts'

/** A team that the user did not name is called after the start of its lead's id. */
const NAMED_AFTER_LEAD = /^session-([\da-f]{8})$/
const MESSAGE = /<teammate-message teammate_id="([^"]{1,200})"[^>]{0,1000}>\s*(\{.*)/g
const COMES_TO_REST: ReadonlySet<unknown> = new Set(['idle_notification', 'shutdown_approved'])

function attempt<Value>(read: () => Value): Value | undefined {
  try {
    return read()
  } catch {
    return undefined
  }
}

/** The session that leads a team. The log of a teammate in its own pane, `file`, names only the team. */
export function findLead(file: string, team: string): string | undefined {
  const project = dirname(file)
  const config = join(project, '../../teams', team.replace(/[^a-z\d]/gi, '-').toLowerCase(), 'config.json')
  const listed = asText(asRow(parseJson(readSmallFile(config))).leadSessionId)
  // The config is deleted with the team.
  const start = NAMED_AFTER_LEAD.exec(team)?.[1]
  if (listed || !start) return listed
  return attempt(() => readdirSync(project))
    ?.find((name) => name.startsWith(start) && name.endsWith('.jsonl'))
    ?.replace(/\.jsonl$/, '')
}

/** The teammates that a message to their lead reports as resting or shut down, and since when. */
export function restingTeammates(text: string): { name: string; since: number | undefined }[] {
  return [...text.matchAll(MESSAGE)].flatMap(([, name = '', json = '']) => {
    const { type, timestamp } = asRow(parseJson(json.slice(0, json.lastIndexOf('}') + 1)))
    return COMES_TO_REST.has(type) ? { name, since: Date.parse(asText(timestamp) ?? '') || undefined } : []
  })
}
