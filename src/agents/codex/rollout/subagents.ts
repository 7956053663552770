import { RecentMap } from '../../../util/recent-map.ts'
import type { Row } from '../../agent.ts'
import { asRow, asText, isRow, parseJson } from '../../shared/fields.ts'
import type { Send } from '../../shared/open-calls.ts'
import { labelOf } from './calls.ts'

/** A status is a word while the agent works, and holds its reply or error once it has ended. */
const hasEnded = (status: unknown): boolean =>
  isRow(status) || status === 'shutdown' || status === 'not_found' || status === 'interrupted'

/** What a parent's log says of its sub-agents, which matters most where their own cannot be read. */
export class Subagents {
  /** Each working one's path, such as `/root/check_build`, where it has one. */
  private readonly working = new RecentMap<string, string | undefined>(256)

  constructor(private readonly send: Send) {}

  activity({ kind, agent_thread_id, agent_path }: Row): void {
    const path = asText(agent_path)
    if (kind === 'started') this.start(asText(agent_thread_id), path?.split('/').at(-1) ?? '', path)
    else if (kind === 'completed' || kind === 'interrupted') this.end(asText(agent_thread_id))
  }

  /** Earlier releases tell only through what the tools return. */
  toolReturned(tool: string, label: string, output: unknown): void {
    if (!tool.endsWith('_agent') && tool !== 'wait') return
    const reply = asRow(parseJson(asText(output) ?? ''))
    if (tool === 'spawn_agent') this.start(asText(reply.agent_id), asText(reply.nickname) ?? label)
    if (tool === 'close_agent') this.end(label)
    for (const [id, status] of Object.entries(asRow(reply.status))) if (hasEnded(status)) this.end(id)
  }

  /** The body of a `<subagent_notification>`. */
  notified(json: string): void {
    const { agent_id, agent_path, status } = asRow(parseJson(json))
    if (hasEnded(status)) this.end(asText(agent_id ?? agent_path))
  }

  /** Takes a thread id or a path. */
  end(name: string | undefined): void {
    if (name === undefined) return
    for (const [id, path] of this.working) {
      if (id !== name && path !== name) continue
      this.working.delete(id)
      this.send({ kind: 'subagent-end', id })
    }
  }

  private start(id: string | undefined, label: string, path?: string): void {
    if (id === undefined || this.working.has(id)) return
    this.working.set(id, path)
    this.send({ kind: 'subagent-start', id, label: labelOf(label) })
  }
}
