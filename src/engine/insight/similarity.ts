import type { ToolCall } from '../events.ts'

const MIN_SHARED = 0.8
/** Longer arguments are a script or a file's content: two of those can share most of their text and do different work. */
const MAX_LENGTH = 600

/** What tells a call from another of the same tool. */
function wording(call: ToolCall): string {
  if (call.commands?.length) return call.commands.map(({ text }) => text).join('\n')
  return JSON.stringify(significantArgs(call)) ?? ''
}
const significantArgs = (call: ToolCall) =>
  typeof call.args === 'object' && call.args
    ? Object.entries(call.args)
        .filter(([k]) => k !== 'description' && k !== 'justification')
        .map(([, v]) => v)
    : call.args

function pairsOf(text: string): Set<string> {
  const pairs = new Set<string>()
  for (let i = 2; i <= text.length; i++) pairs.add(text.slice(i - 2, i))
  return pairs
}

export function nearlyIdentical(a: ToolCall, b: ToolCall): boolean {
  if (a.tool !== b.tool) return false
  const [first, second] = [wording(a), wording(b)]
  if (Math.max(first.length, second.length) > MAX_LENGTH) return false
  const [ours, theirs] = [pairsOf(first), pairsOf(second)]
  const shared = [...ours].filter((pair) => theirs.has(pair)).length
  return (2 * shared) / (ours.size + theirs.size) >= MIN_SHARED
}
