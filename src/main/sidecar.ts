import type { AlertService } from '../alerts/types.ts'
import { attachSidecar } from '../sidecar/index.ts'
import { systemLocale } from './language.ts'
import { openSecret, type SecretSlot } from './secrets.ts'

export interface TraySidecar {
  /** A change of key takes effect at once. */
  keyFor(origin: string): SecretSlot
  close(): void
}

export function startSidecar(alertService: AlertService, dataFolder: string): TraySidecar {
  const secretOf = (origin: string) => openSecret(dataFolder, 'sidecar', origin)
  const { restart, close } = attachSidecar(alertService, {
    dataFolder,
    systemLocale: systemLocale(),
    storedKey: (origin) => secretOf(origin).read(),
  })
  return {
    close,
    keyFor: (origin) => ({
      state: secretOf(origin).state,
      async set(key) {
        await secretOf(origin).set(key)
        restart()
      },
    }),
  }
}
