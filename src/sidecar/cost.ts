import type { Question } from './request.ts'

/** DeepSeek's rule of thumb: 0.3 tokens for an English character, and 0.6 for a Chinese one. */
export function estimateTokens({ messages }: Question): number {
  const text = messages.map(({ content }) => content).join('')
  const notAscii = text.match(/\P{ASCII}/gu)?.length ?? 0
  return Math.ceil(0.3 * (text.length + notAscii))
}

/** DeepSeek's list prices in US dollars per million tokens, at peak hours and with no cache hit. */
const PRICES = { flash: { input: 0.3, output: 1.2 }, pro: { input: 1.32, output: 3.96 } }
/** An answer is about this share of an exchange. */
const OUTPUT_SHARE = 0.15

export function dollarsAtDeepSeek(tokens: number): Record<keyof typeof PRICES, number> {
  const cost = ({ input, output }: typeof PRICES.flash) =>
    (tokens / 1e6) * (input * (1 - OUTPUT_SHARE) + output * OUTPUT_SHARE)
  return { flash: cost(PRICES.flash), pro: cost(PRICES.pro) }
}
