import type { SafeStorage } from 'electron'

/** On Linux, Chromium starts with this what it encrypted with its built-in password, for lack of a keyring. */
const BUILT_IN_PASSWORD_TAG = 'v10'

export interface Keyring {
  /** Undefined on a Linux without a keyring. Elsewhere a refusal rejects. */
  encrypt(text: string): Promise<Buffer | undefined>
  decrypt(bytes: Buffer): Promise<string>
}

/**
 * The system may ask the user before it gives out the key. Electron's synchronous calls would stop the whole
 * app until the answer (docs/api/safe-storage.md), so they serve only in an old Electron that has no others.
 */
export function systemKeyring(storage: SafeStorage, platform = process.platform): Keyring {
  const hasAsyncCalls = typeof storage.encryptStringAsync === 'function'
  const isAvailable = () =>
    hasAsyncCalls ? storage.isAsyncEncryptionAvailable() : storage.isEncryptionAvailable()
  const encrypt = async (text: string) =>
    hasAsyncCalls ? storage.encryptStringAsync(text) : storage.encryptString(text)
  return {
    async encrypt(text) {
      if (platform !== 'linux') return encrypt(text)
      if (storage.getSelectedStorageBackend() === 'basic_text' || !(await isAvailable())) return undefined
      const bytes = await encrypt(text)
      return bytes.toString('latin1').startsWith(BUILT_IN_PASSWORD_TAG) ? undefined : bytes
    },
    decrypt: async (bytes) =>
      hasAsyncCalls ? (await storage.decryptStringAsync(bytes)).result : storage.decryptString(bytes),
  }
}
