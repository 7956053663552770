import { createHash } from 'node:crypto'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { safeStorage } from 'electron'
import * as z from 'zod'
import type { SecretState } from '../renderer/contract.ts'
import { readJsonFile, writeJsonFile } from '../store/json-file.ts'
import { systemKeyring } from './keyring.ts'

const storedSchema = z.object({ encrypted: z.boolean(), base64: z.base64() })

/** One saved secret as the popover sees it: it can be replaced, but never read. */
export interface SecretSlot {
  /** Asked each time its form is shown, so it must not wake a keychain. */
  state(): SecretState
  /** Undefined forgets it. Throws if it cannot be saved. */
  set(secret: string | undefined): void | Promise<void>
}

export interface Secret extends SecretSlot {
  /** Rejects if the system will not decrypt it. */
  read(): Promise<string | undefined>
}

/**
 * One secret in an owner-only file, encrypted with a key from the system's keyring. The keyring may
 * prompt, so it is touched only to save a secret or to use a saved one. Each origin has its own,
 * so that no edit of the settings can send a secret to a server that it was not given for.
 */
export function openSecret(dataFolder: string, purpose: 'phone' | 'sidecar', origin: string): Secret {
  const digest = createHash('sha256').update(origin).digest('hex').slice(0, 32)
  const file = join(dataFolder, 'secrets', `${purpose}-${digest}.json`)
  const keyring = systemKeyring(safeStorage)
  const stored = () => readJsonFile(file, storedSchema)
  return {
    state() {
      const secret = stored()
      if (!secret) return 'none'
      return secret.encrypted ? 'protected' : 'unprotected'
    },
    async set(secret) {
      if (secret === undefined) return rmSync(file, { force: true })
      const cipher = await keyring.encrypt(secret)
      const base64 = (cipher ?? Buffer.from(secret)).toString('base64')
      const problem = writeJsonFile(file, { encrypted: cipher !== undefined, base64 })
      if (problem) throw new Error(problem.detail)
    },
    async read() {
      const secret = stored()
      if (!secret) return undefined
      const bytes = Buffer.from(secret.base64, 'base64')
      return secret.encrypted ? keyring.decrypt(bytes) : bytes.toString()
    },
  }
}
