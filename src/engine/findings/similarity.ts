import type { ToolCall } from '../events/events.ts'

const MIN_SHARED = 0.8
/** Longer arguments are a script or a file's content: two of those can share most of their text and do different work. */
const MAX_LENGTH = 600
const WORD = /[\p{L}\p{N}_]+/gu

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

const sharedBy = <Item>(ours: Set<Item>, theirs: Set<Item>): number =>
  [...ours].filter((item) => theirs.has(item)).length

/**
 * How a call relates to an earlier one that it closely resembles, by the character pairs they share.
 * `reworded`: words were only added, dropped or moved. `retargeted`: one was replaced, as a file or a line number is.
 */
export function resemblance(earlier: ToolCall, call: ToolCall): 'reworded' | 'retargeted' | undefined {
  if (earlier.tool !== call.tool) return undefined
  const [first, second] = [wording(earlier), wording(call)]
  if (Math.max(first.length, second.length) > MAX_LENGTH) return undefined
  const [ours, theirs] = [pairsOf(first), pairsOf(second)]
  if (2 * sharedBy(ours, theirs) < MIN_SHARED * (ours.size + theirs.size)) return undefined
  const [ourWords, theirWords] = [new Set(first.match(WORD)), new Set(second.match(WORD))]
  return sharedBy(ourWords, theirWords) === Math.min(ourWords.size, theirWords.size)
    ? 'reworded'
    : 'retargeted'
}
