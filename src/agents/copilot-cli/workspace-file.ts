import { parseDocument } from 'yaml'
import { asText } from '../shared/fields.ts'

/** The session's title, from the text of its `workspace.yaml`. */
export function titleIn(workspace: string): string | undefined {
  const document = parseDocument(workspace, { schema: 'failsafe' })
  return asText(document.get('name') ?? document.get('summary')) || undefined
}
