import { useLayoutEffect, useState } from 'preact/hooks'
import { ask } from './bridge.ts'
import { PageContext, type Route, usePage } from './context.ts'
import type { Destination, PopoverState } from './contract.ts'
import { useNow, useWindowEvent } from './hooks.ts'
import { SessionPage } from './session/page.tsx'
import { SessionsPage } from './sessions/page.tsx'
import { SettingsPage } from './settings/page.tsx'
import { PhonePage } from './settings/phone.tsx'
import { FoldersPage, RemotesPage } from './settings/places.tsx'
import { ShortcutPage } from './settings/shortcut.tsx'
import { SidecarPage } from './settings/sidecar.tsx'
import { WelcomePage } from './welcome.tsx'

export function App({ state, requested }: { state: PopoverState; requested: Destination }) {
  const [{ route, previous }, setRoutes] = useState<{ route: Route; previous?: Route }>({ route: requested })
  const go = (next: Route) =>
    setRoutes((routes) => (routes.route === next ? routes : { route: next, previous: routes.route }))
  useLayoutEffect(() => go(requested), [requested])

  useWindowEvent('keydown', (event) => {
    const backButton = document.querySelector<HTMLElement>('[data-back]')
    const isTyping = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement
    const isBackKey = event.key === 'Backspace' || (event.key === 'ArrowLeft' && !event.defaultPrevented)
    if (event.key === 'Escape' && !backButton) ask('close')
    else if (event.key === 'Escape' || (isBackKey && !isTyping)) backButton?.click()
  })

  return (
    <PageContext.Provider value={{ ...state, now: useNow(), go }}>
      <CurrentPage route={route} previous={previous} />
    </PageContext.Provider>
  )
}

function CurrentPage({ route, previous }: { route: Route; previous?: Route }) {
  const { snapshot } = usePage()
  if (route.view === 'welcome') return <WelcomePage />
  if (route.view === 'settings') return <SettingsPage />
  if (route.view === 'shortcut') return <ShortcutPage />
  if (route.view === 'folders') return <FoldersPage />
  if (route.view === 'remotes') return <RemotesPage />
  if (route.view === 'phone') return <PhonePage />
  if (route.view === 'sidecar') return <SidecarPage />
  if (route.view === 'session') {
    const session = snapshot.sessions.find(({ key }) => key === route.key)
    if (session) {
      return (
        <SessionPage
          key={session.key}
          session={session}
          unreachable={route.unreachable}
          bucket={route.bucket}
        />
      )
    }
  }
  return <SessionsPage cameFrom={previous} />
}
