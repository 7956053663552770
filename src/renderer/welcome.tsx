import { ask } from './bridge.ts'
import { usePage } from './context.ts'
import { StartAtLogin } from './controls.tsx'
import { Folders } from './folders.tsx'
import { Frame } from './frame.tsx'
import { HookOffers } from './hook-offer.tsx'
import { StateMark } from './icons.tsx'
import { Problems } from './problems.tsx'

const LOOKS = ['running', 'waiting', 'done', 'stuck', 'dangerous', 'idle'] as const

export function WelcomePage() {
  const { words, platform, go } = usePage()
  const { welcome } = words
  const footer = (
    <div class="bar">
      <button type="button" class="quiet" onClick={() => ask('testNotification')}>
        {words.settings.testNotification}
      </button>
      <button type="button" class="quiet" onClick={() => ask('startDemo')}>
        {welcome.demo}
      </button>
      <button type="button" class="button primary end" onClick={() => go({ view: 'sessions' })}>
        {welcome.done}
      </button>
    </div>
  )
  return (
    <Frame footer={footer}>
      <Problems />
      <div class="section welcome">
        <h1>{welcome.heading}</h1>
        <p class="secondary">{welcome.intro}</p>
        <ul class="legend">
          {LOOKS.map((state) => (
            <li key={state}>
              <StateMark state={state} />
              {welcome.meanings[state]}
            </li>
          ))}
        </ul>
        <p class="note">{welcome.noGuard}</p>
        {platform === 'win32' && <p class="note">{welcome.unhideIcon}</p>}
        {platform === 'darwin' && <p class="note">{welcome.notch}</p>}
      </div>
      <Folders />
      <HookOffers />
      <div class="section">
        <StartAtLogin />
      </div>
    </Frame>
  )
}
