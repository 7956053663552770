import type { ComponentChildren } from 'preact'
import { useState } from 'preact/hooks'
import { visible } from '../text/visible.ts'
import { ask } from './bridge.ts'
import { usePage } from './context.ts'
import { useLoaded } from './hooks.ts'

interface SwitchProps {
  on: boolean
  onChange(on: boolean): void
  children: ComponentChildren
}

export function Switch({ on, onChange, children }: SwitchProps) {
  return (
    <button type="button" class="setting" role="switch" aria-checked={on} onClick={() => onChange(!on)}>
      {children}
      <span class="switch" />
    </button>
  )
}

export function StartAtLogin() {
  const { words } = usePage()
  const initial = useLoaded(() => ask('startsAtLogin'))
  const [changed, setChanged] = useState<boolean>()
  return (
    <Switch
      on={changed ?? initial.value ?? false}
      onChange={(on) => ask('setStartAtLogin', on).then(setChanged)}
    >
      {words.settings.startAtLogin}
    </Switch>
  )
}

export function CommandToCopy({ command, copy }: { command: string; copy(): Promise<void> }) {
  const { words } = usePage()
  const [copied, setCopied] = useState(false)
  return (
    <div class="code copyable">
      <code>{visible(command)}</code>
      <button
        type="button"
        class="link"
        aria-live="polite"
        onClick={() => copy().then(() => setCopied(true))}
      >
        {copied ? words.copied : words.copy}
      </button>
    </div>
  )
}
