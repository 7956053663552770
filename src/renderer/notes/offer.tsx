import { SIDECAR_WORDS, termsText } from '../../text/notes/index.ts'
import { ask } from '../bridge.ts'
import { usePage } from '../context.ts'
import type { EndpointChoice } from '../contract.ts'

/** What is sent, where to, and what it costs. */
export function useTerms(choice: EndpointChoice): string {
  const { sidecar, language } = usePage()
  const endpoint = sidecar.endpoints.find((candidate) => candidate.choice === choice)
  return endpoint ? termsText({ ...endpoint, dailyTokens: sidecar.dailyTokens }, language) : ''
}

/** Either answer ends it for good. Nothing is sent until the form that it leads to is saved. */
export function SidecarOffer() {
  const { sidecar, language, go } = usePage()
  const words = SIDECAR_WORDS[language].offer
  const terms = useTerms(sidecar.chosen)
  if (sidecar.on || sidecar.asked) return null
  function answer(wanted: boolean) {
    ask('answerSidecarOffer')
    if (wanted) go({ view: 'sidecar' })
    // This button is about to go, and would take the keyboard's place with it.
    else document.querySelector<HTMLElement>('[data-row]')?.focus()
  }
  return (
    <div class="offer secondary">
      <p>
        <span class="what">{words.question}</span> {terms}
      </p>
      <button type="button" class="link" onClick={() => answer(true)}>
        {words.accept}
      </button>
      <button type="button" class="link" onClick={() => answer(false)}>
        {words.decline}
      </button>
    </div>
  )
}
