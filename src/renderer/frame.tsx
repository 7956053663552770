import type { ComponentChildren } from 'preact'
import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import { ask } from './bridge.ts'
import { usePage } from './context.ts'
import { useWindowEvent } from './hooks.ts'
import { Icon } from './icons.tsx'

interface FrameProps {
  header?: ComponentChildren
  footer?: ComponentChildren
  children: ComponentChildren
}

/** One view. Only its middle scrolls, and the window follows its height. */
export function Frame({ header, footer, children }: FrameProps) {
  const { words } = usePage()
  const frame = useRef<HTMLDivElement>(null)
  const [failed, setFailed] = useState(false)
  useWindowEvent('unhandledrejection', () => setFailed(true))

  useLayoutEffect(() => {
    const parts = [...(frame.current?.querySelectorAll('header, .content, footer') ?? [])]
    const fit = () =>
      ask(
        'fit',
        parts.reduce((sum, part) => sum + part.getBoundingClientRect().height, 0),
      )
    const observer = new ResizeObserver(fit)
    for (const part of parts) observer.observe(part)
    fit()
    return () => observer.disconnect()
  }, [Boolean(header)])
  useLayoutEffect(() => frame.current?.querySelector<HTMLElement>('[data-first-focus]')?.focus(), [])

  return (
    <div class="frame" ref={frame}>
      {header && <header>{header}</header>}
      <main>
        <div class="content">
          {failed && (
            <p class="banner" role="alert">
              {words.actionFailed}
            </p>
          )}
          {children}
        </div>
      </main>
      {footer && <footer>{footer}</footer>}
    </div>
  )
}

export function BackButton({ to = 'sessions' }: { to?: 'sessions' | 'settings' }) {
  const { words, go } = usePage()
  return (
    <button
      type="button"
      class="icon-button"
      aria-label={words.back}
      data-first-focus
      data-back
      onClick={() => go({ view: to })}
    >
      <Icon name="back" />
    </button>
  )
}

export function Section(props: { heading: string; aside?: string; children: ComponentChildren }) {
  return (
    <section class="section">
      <h2>
        {props.heading} {props.aside && <span class="aside">{props.aside}</span>}
      </h2>
      {props.children}
    </section>
  )
}
