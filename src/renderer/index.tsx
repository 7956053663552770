import { render } from 'preact'
import { LOCALES } from '../text/language.ts'
import { App } from './app.tsx'
import { onPush } from './bridge.ts'
import type { Destination, Push } from './contract.ts'
import './styles/index.css'

let requested: Destination | undefined

function draw({ state, destination }: Push): void {
  document.documentElement.lang = LOCALES[state.language]
  document.body.dataset.platform = state.platform
  requested = destination ?? requested
  if (requested) render(<App state={state} requested={requested} />, document.body)
}

onPush(draw)
