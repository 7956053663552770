import { maskCommandLines } from '../secrets/commands.ts'
import { maskNamedValues } from '../secrets/names.ts'
import { maskKnownKeys } from '../secrets/prefixes.ts'
import { maskIntroduced } from '../secrets/values.ts'
import { WEB_SECRETS } from '../secrets/web.ts'

/**
 * Hides keys, tokens and passwords in text that is about to be shown or sent.
 *
 * Every pattern starts at a fixed prefix or at a word's edge, and looks ahead a bounded distance or consumes
 * what it scans, which keeps the time linear.
 */
export const maskSecrets = (text: string): string =>
  maskCommandLines(maskNamedValues(maskIntroduced(maskKnownKeys(text), WEB_SECRETS)))
