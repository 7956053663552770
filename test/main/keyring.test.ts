import { expect, it } from 'vitest'
import { systemKeyring } from '../../src/main/keyring.ts'

const blocks = () => {
  throw new Error('This call would stop the app for as long as a prompt is open')
}

/** safeStorage as electron.d.ts of version 45 describes it. The tags are those of Chromium's os_crypt. */
const storageWith = (tag, backend = 'gnome_libsecret') => ({
  getSelectedStorageBackend: () => backend,
  isAsyncEncryptionAvailable: async () => true,
  encryptStringAsync: async (text) => Buffer.from(tag + text),
  decryptStringAsync: async (bytes) => ({ result: bytes.toString().slice(3), shouldReEncrypt: false }),
  isEncryptionAvailable: blocks,
  encryptString: blocks,
  decryptString: blocks,
})

it.each([
  ['darwin', 'v10'],
  ['win32', 'v10'],
  ['linux', 'v11'],
])('saves and reads a secret on %s with no call that blocks', async (platform, tag) => {
  const keyring = systemKeyring(storageWith(tag), platform)
  expect(await keyring.decrypt(await keyring.encrypt('tk_1'))).toBe('tk_1')
})

it.each([
  ['the desktop has no keyring', storageWith('v11', 'basic_text')],
  ['the keyring does not answer, and Chromium takes its built-in password', storageWith('v10')],
])('claims no protection on Linux when %s', async (_, storage) => {
  expect(await systemKeyring(storage, 'linux').encrypt('tk_1')).toBeUndefined()
})
