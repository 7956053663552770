import { render } from 'preact'
import { LOCALES } from '../text/language.ts'
import { App } from './app.tsx'
import { ask, onPush } from './bridge.ts'
import type { Destination, Push } from './contract.ts'
import './styles/index.css'

// Listening starts before the first answer, so that no push is lost while the page loads.
let requested: Destination | undefined

function draw({ state, destination }: Push): void {
  document.documentElement.lang = LOCALES[state.language]
  document.body.dataset.platform = state.platform
  requested = destination ?? requested
  if (requested) render(<App state={state} requested={requested} />, document.body)
}

onPush(draw)
ask('start').then(draw)
