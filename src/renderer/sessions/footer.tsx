import { useRef, useState } from 'preact/hooks'
import { formatClock } from '../../text/format.ts'
import { ask } from '../bridge.ts'
import { usePage } from '../context.ts'
import { SNOOZE_CHOICES, type SnoozeChoice } from '../contract.ts'
import { Icon } from '../icons.tsx'

export function Footer({ focusSettings }: { focusSettings: boolean }) {
  const { words, language, now, snoozedUntil = 0, go } = usePage()
  const [choosing, setChoosing] = useState(false)
  const opener = useRef<HTMLButtonElement>(null)
  const snoozed = snoozedUntil > now
  const choose = (choice: SnoozeChoice) => {
    ask('snooze', choice)
    setChoosing(false)
    opener.current?.focus()
  }
  return (
    <>
      <div class="bar">
        <button
          type="button"
          class="quiet"
          ref={opener}
          aria-expanded={choosing}
          data-back={choosing || undefined}
          onClick={() => setChoosing(!choosing)}
        >
          <Icon name={snoozed ? 'muted' : 'bell'} />
          {snoozed ? words.snooze.until(formatClock(snoozedUntil, language, { now })) : words.snooze.label}
        </button>
        <p class="keys">{words.keys}</p>
        <button
          type="button"
          class="quiet end"
          data-first-focus={focusSettings || undefined}
          onClick={() => go({ view: 'settings' })}
        >
          {words.settings.heading}
        </button>
      </div>
      {choosing && (
        <div class="snooze">
          <div class="actions">
            {SNOOZE_CHOICES.filter((choice) => snoozed || choice !== 'off').map((choice) => (
              <button key={choice} type="button" class="button" onClick={() => choose(choice)}>
                {words.snooze.choices[choice]}
              </button>
            ))}
          </div>
          <p class="secondary">{words.snooze.note}</p>
        </div>
      )}
    </>
  )
}
