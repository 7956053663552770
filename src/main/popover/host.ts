import type { Rectangle } from 'electron'
import type { AlertService } from '../../alerts/types.ts'
import type { LoginItem } from '../../os/login-item.ts'
import type { BeckonPaths } from '../../store/paths.ts'
import type { Notifications } from '../notifications.ts'
import type { SecretSlot } from '../secrets.ts'

/** The parts of the app that the popover works with. */
export interface PopoverHost {
  alertService: AlertService
  notifications: Notifications
  paths: BeckonPaths
  isDemo: boolean
  /** All zero where the platform does not tell. */
  trayBounds(): Rectangle
  /** The demo has none, so that it leaves the user's alone. */
  loginItem?: LoginItem
  phoneToken(origin: string): SecretSlot
  sidecarKey(origin: string): SecretSlot
}
