import { useState } from 'preact/hooks'
import type { SessionView } from '../engine/view/snapshot.ts'
import { ask } from './bridge.ts'
import { shortPath, usePage } from './context.ts'
import { type HookOffer, setupCommand } from './contract.ts'
import { CommandToCopy } from './controls.tsx'
import { useLoaded } from './hooks.ts'

const serves = ({ agent, home }: HookOffer, session: SessionView): boolean =>
  agent === session.agent &&
  session.files.some((file) => file.startsWith(home) && /^[\\/]/.test(file.slice(home.length)))

/** Every hook that is worth adding, or only the one for this session. */
export function HookOffers({ session }: { session?: SessionView }) {
  const offers = useLoaded(() => ask('hookOffers')).value ?? []
  return (
    <>
      {offers
        .filter((offer) => !session || serves(offer, session))
        .map((offer) => (
          <Offer key={offer.file} offer={offer} />
        ))}
    </>
  )
}

function Offer({ offer }: { offer: HookOffer }) {
  const { words, home } = usePage()
  const { agent, agentName, diff } = offer
  const [{ isAdded, refusal }, setOutcome] = useState({ isAdded: false, refusal: offer.refusal })
  const file = shortPath(offer.file, home)
  async function add() {
    const refusal = await ask('addHook', offer.file)
    setOutcome({ isAdded: refusal === undefined, refusal })
  }
  return (
    <div class="hook-offer">
      <p class="secondary" role="status">
        {isAdded ? words.hookOffer.added(agentName) : words.hookOffer.why(agentName)}
      </p>
      {refusal && <p class="refusal">{words.hookOffer.refused(file, refusal)}</p>}
      {!diff && !refusal && (
        <CommandToCopy command={setupCommand(agent)} copy={() => ask('copySetupCommand', agent)} />
      )}
      {diff && !isAdded && (
        <>
          <button type="button" class="button" onClick={add}>
            {words.hookOffer.add}
          </button>
          <details>
            <summary>{words.hookOffer.change(file)}</summary>
            <div class="code diff">
              {diff.map(({ kind, text }) => kind !== 'file' && <div class={kind}>{text}</div>)}
            </div>
          </details>
        </>
      )}
    </div>
  )
}
