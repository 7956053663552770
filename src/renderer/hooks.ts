import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks'
import type { SessionView } from '../engine/view/snapshot.ts'
import { ask } from './bridge.ts'

/** How much of a row must show for its result to count as read. */
const MOSTLY = 0.7

export function useNow(): number {
  const [, setTick] = useState(0)
  useEffect(() => {
    const timer = setInterval(() => setTick((tick) => tick + 1), 1000)
    return () => clearInterval(timer)
  }, [])
  return Date.now()
}

export function useWindowEvent<Name extends keyof WindowEventMap>(
  name: Name,
  listener: (event: WindowEventMap[Name]) => void,
): void {
  useLayoutEffect(() => {
    window.addEventListener(name, listener)
    return () => window.removeEventListener(name, listener)
  }, [name, listener])
}

export type Loaded<Value> =
  { status: 'loading' | 'failed'; value?: undefined } | { status: 'ready'; value: Value }

/** Loads again when `version` changes, and shows the last answer meanwhile. */
export function useLoaded<Value>(load: () => Promise<Value>, version?: unknown): Loaded<Value> {
  const [loaded, setLoaded] = useState<Loaded<Value>>({ status: 'loading' })
  useLayoutEffect(() => {
    let wanted = true
    const keep = (result: Loaded<Value>) => wanted && setLoaded(result)
    load().then(
      (value) => keep({ status: 'ready', value }),
      () => keep({ status: 'failed' }),
    )
    return () => {
      wanted = false
    }
  }, [version])
  return loaded
}

/** Tells the app once the element with this ref has brought the session's alarm on screen. */
export function useSeenOnScreen<Target extends Element>({ episode, seen }: SessionView) {
  const target = useRef<Target>(null)
  useEffect(() => {
    if (!target.current || !episode || seen) return
    const observer = new IntersectionObserver(
      (entries) =>
        entries.some(({ intersectionRatio }) => intersectionRatio >= MOSTLY) && ask('wasOnScreen', episode),
      { threshold: MOSTLY },
    )
    observer.observe(target.current)
    return () => observer.disconnect()
  }, [episode, seen])
  return target
}
