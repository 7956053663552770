import { isDeepStrictEqual } from 'node:util'
import type { AlertService } from '../alerts/types.ts'
import type { Settings } from '../store/settings-schema.ts'
import { NoteTaker, type SidecarOptions } from './note-taker.ts'

export interface Sidecar {
  /** Forgets what went wrong before, as after a new key was saved. */
  restart(): void
  close(): void
}

const partThatMatters = ({ sidecar, shellTools }: Settings) => ({ sidecar, shellTools })

/** Takes notes for as long as the settings say `smart`. In `free` mode it does nothing at all. */
export function attachSidecar(alertService: AlertService, options: SidecarOptions): Sidecar {
  let applied = alertService.settings()
  let noteTaker: NoteTaker | undefined

  function restart(): void {
    applied = alertService.settings()
    noteTaker?.close()
    noteTaker = applied.sidecar.mode === 'smart' ? new NoteTaker(alertService, options) : undefined
  }
  restart()
  const unsubscribe = alertService.on('settings', (settings) => {
    if (!isDeepStrictEqual(partThatMatters(settings), partThatMatters(applied))) restart()
  })
  return {
    restart,
    close() {
      unsubscribe()
      noteTaker?.close()
    },
  }
}
