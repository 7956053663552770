import { createContext } from 'preact'
import { useContext } from 'preact/hooks'
import { relativePaths } from '../text/paths.ts'
import { POPOVER_WORDS } from '../text/popover.ts'
import { visible } from '../text/visible.ts'
import type { Destination, PopoverState } from './contract.ts'

/** A session can also be opened on one bucket of its band. */
export type Route = Destination & { bucket?: number }

interface Page extends PopoverState {
  now: number
  go(route: Route): void
}

export const PageContext = createContext<Page | undefined>(undefined)

export function usePage() {
  const page = useContext(PageContext)
  if (!page) throw new Error('A component was drawn outside the page')
  return { ...page, words: POPOVER_WORDS[page.language] }
}

export function shortPath(path: string, home: string): string {
  const rest = path.slice(home.length)
  return visible(path.startsWith(home) && /^([\\/]|$)/.test(rest) ? `~${rest}` : path)
}

/** Gives a function that writes the paths in a text relative to this session's folder. */
export function useRelativePaths(sessionKey: string): (text: string) => string {
  const { snapshot, home } = usePage()
  const { cwd = '', host } = snapshot.sessions.find(({ key }) => key === sessionKey) ?? {}
  return (text) => relativePaths(text, cwd, host ? '' : home)
}
