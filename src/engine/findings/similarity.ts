import type { ToolCall } from '../events/events.ts'

const MIN_SHARED = 0.8
/** Longer arguments are a script or a file's content: two of those can share most of their text and do different work. */
const MAX_LENGTH = 600

/** What tells a call from another of the same tool. The names of its arguments do not. */
function wording({ commands, args }: ToolCall): string {
  if (commands?.length) return commands.map(({ text }) => text).join('\n')
  if (typeof args !== 'object' || args === null) return String(args)
  return Object.entries(args)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, value]) => (typeof value === 'string' ? value : JSON.stringify(value)))
    .join(' ')
}

function pairsOf(text: string): Set<number> {
  const pairs = new Set<number>()
  for (let i = 1; i < text.length; i++) pairs.add((text.charCodeAt(i - 1) << 14) ^ text.charCodeAt(i))
  return pairs
}

/** Whether two calls of one tool share most of their character pairs. */
export function resembles(earlier: ToolCall, call: ToolCall): boolean {
  if (earlier.tool !== call.tool) return false
  const [first, second] = [wording(earlier), wording(call)]
  if (Math.max(first.length, second.length) > MAX_LENGTH) return false
  const [ours, theirs] = [pairsOf(first), pairsOf(second)]
  return 2 * [...ours].filter((pair) => theirs.has(pair)).length >= MIN_SHARED * (ours.size + theirs.size)
}
