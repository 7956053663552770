import { visible } from '../../text/visible.ts'
import { ask } from '../bridge.ts'
import { shortPath, usePage } from '../context.ts'
import { Folders } from '../folders.tsx'
import { Section } from '../frame.tsx'
import { Icon } from '../icons.tsx'
import { Problems } from '../problems.tsx'
import { Checkbox, FormPage, Removable, TextField, useForm } from './form.tsx'

export function FoldersPage() {
  const { words, settings, snapshot, home } = usePage()
  const agents = new Map(snapshot.folders.map(({ agent, agentName }) => [agent, agentName]))
  const { refused, onSubmit } = useForm((value) =>
    ask('addRoot', { agent: value('agent'), path: value('path'), local: value('local') !== '' }),
  )
  return (
    <FormPage heading={words.roots.heading} intro={words.roots.intro}>
      <Folders />
      {settings.roots.length > 0 && (
        <Section heading={words.roots.added}>
          <ul>
            {settings.roots.map(({ agent, path }) => (
              <Removable
                key={agent + path}
                text={shortPath(path, home)}
                action={words.settings.remove}
                onRemove={() => ask('removeRoot', agent, path)}
              />
            ))}
          </ul>
        </Section>
      )}
      <form class="section" onSubmit={onSubmit}>
        <label class="setting">
          {words.roots.agent}
          <select name="agent">
            {[...agents].map(([agent, name]) => (
              <option key={agent} value={agent}>
                {name}
              </option>
            ))}
          </select>
          <Icon name="forward" />
        </label>
        <TextField name="path" refused={refused} placeholder="~/second-profile" />
        <Checkbox name="local">{words.roots.local}</Checkbox>
        <AddButton />
      </form>
      <Problems />
    </FormPage>
  )
}

export function RemotesPage() {
  const { words, settings } = usePage()
  const { refused, onSubmit } = useForm((value) => ask('addRemote', value('host')))
  return (
    <FormPage heading={words.remotes.heading} intro={words.remotes.intro}>
      {settings.remotes.length > 0 && (
        <ul class="section">
          {settings.remotes.map((remote) => (
            <Removable
              key={remote}
              text={visible(remote)}
              action={words.settings.remove}
              onRemove={() => ask('removeRemote', remote)}
            />
          ))}
        </ul>
      )}
      <form class="section" onSubmit={onSubmit}>
        <TextField name="host" refused={refused} placeholder="me@build-box" />
        <AddButton />
      </form>
      <Problems />
    </FormPage>
  )
}

function AddButton() {
  return (
    <div class="actions">
      <button type="submit" class="button">
        {usePage().words.settings.add}
      </button>
    </div>
  )
}
