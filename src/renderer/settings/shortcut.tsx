import { goWords } from '../../text/go.ts'
import { ask } from '../bridge.ts'
import { usePage } from '../context.ts'
import { Problems } from '../problems.tsx'
import { FormPage, TextField, useForm } from './form.tsx'

export function ShortcutPage() {
  const { words, settings, snapshot, language } = usePage()
  const { heading, intro, unavailable, isOn, isOff, isTaken } = goWords(language).shortcut
  const { shortcut } = settings
  const { refused, onSubmit } = useForm((value) => ask('setShortcut', value('shortcut')))
  if (shortcut === undefined) {
    return (
      <FormPage heading={heading} intro={unavailable}>
        <Problems />
      </FormPage>
    )
  }
  const clashes = snapshot.problems.some(({ code }) => code === 'shortcut-taken')
  return (
    <FormPage heading={heading} intro={intro}>
      <form class="section" onSubmit={onSubmit}>
        <TextField name="shortcut" refused={refused} initial={shortcut} />
        <p class={clashes ? 'outcome refusal' : 'outcome secondary'} role="status">
          {shortcut ? (clashes ? isTaken : isOn)(shortcut) : isOff}
        </p>
        <div class="actions">
          <button type="submit" class="button">
            {words.phone.save}
          </button>
        </div>
      </form>
    </FormPage>
  )
}
