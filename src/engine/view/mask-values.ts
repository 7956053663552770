import { isRecord } from '../../util/values.ts'
import { MASK } from '../secrets/values.ts'
import { maskSecrets } from './secrets.ts'

const MAX_DEPTH = 32
const SAMPLE_SECRET = 'Zq7Lm4Xc9Rt2Vb8N'

/** `lead` is what comes before the value: `password=` for a member, or `--api-key ` in a list of arguments. */
function maskText(text: string, lead: string): string {
  const introducesSecret = !maskSecrets(lead + SAMPLE_SECRET).endsWith(SAMPLE_SECRET)
  return introducesSecret ? MASK : maskSecrets(text)
}

function mask(value: unknown, lead: string, depth: number): unknown {
  if (typeof value === 'string') return maskText(value, lead)
  if (depth > MAX_DEPTH) return null
  if (Array.isArray(value)) {
    const leadAfter = (before: unknown) =>
      typeof before === 'string' && /^-[\w-]+$/.test(before) ? `${before} ` : lead
    return value.map((entry, index) => mask(entry, leadAfter(value[index - 1]), depth + 1))
  }
  return isRecord(value) ? maskValues(value, depth + 1) : value
}

/** A copy of a call's arguments that is safe to store. Whatever is nested deeper than 32 levels is left out. */
export const maskValues = (values: Record<string, unknown>, depth = 0): Record<string, unknown> =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [name, mask(value, `${name}=`, depth)]))
