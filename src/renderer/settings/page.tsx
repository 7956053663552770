import { goWords } from '../../text/go.ts'
import { SIDECAR_WORDS } from '../../text/notes/index.ts'
import { LANGUAGE_NAMES } from '../../text/popover.ts'
import { stateLabel } from '../../text/verdicts/index.ts'
import { ask } from '../bridge.ts'
import { shortPath, usePage } from '../context.ts'
import { LANGUAGE_CHOICES, NOTIFY_SWITCHES, SOUNDS } from '../contract.ts'
import { StartAtLogin, Switch } from '../controls.tsx'
import { BackButton, Frame, Section } from '../frame.tsx'
import { Icon, StateMark } from '../icons.tsx'
import { Problems } from '../problems.tsx'
import { Removable } from './form.tsx'

export function SettingsPage() {
  const {
    words: { settings: words },
    settings,
  } = usePage()
  const header = (
    <>
      <BackButton />
      <h1>{words.heading}</h1>
    </>
  )
  const footer = (
    <div class="bar">
      <button type="button" class="quiet" onClick={() => ask('openSettingsFile')}>
        {words.openFile}
      </button>
      <button type="button" class="quiet end" onClick={() => ask('quit')}>
        {words.quit}
      </button>
    </div>
  )
  return (
    <Frame header={header} footer={footer}>
      <div class="section">
        <LanguageSetting />
        <StartAtLogin />
        <Switch on={settings.keepAwake} onChange={(on) => ask('setKeepAwake', on)}>
          {words.keepAwake}
        </Switch>
      </div>
      <Notifications />
      <Sounds />
      <MutedProjects />
      <MorePages />
      <Problems />
    </Frame>
  )
}

function LanguageSetting() {
  const { words, settings } = usePage()
  return (
    <label class="setting">
      {words.settings.language}
      <select
        value={settings.language}
        onChange={(event) =>
          ask('setLanguage', LANGUAGE_CHOICES[event.currentTarget.selectedIndex] ?? 'system')
        }
      >
        {LANGUAGE_CHOICES.map((choice) => (
          <option key={choice} value={choice}>
            {choice === 'system' ? words.settings.systemLanguage : LANGUAGE_NAMES[choice]}
          </option>
        ))}
      </select>
      <Icon name="forward" />
    </label>
  )
}

function Notifications() {
  const { words, settings, language } = usePage()
  return (
    <Section heading={words.settings.notifyWhen}>
      {NOTIFY_SWITCHES.map((state) => (
        <Switch key={state} on={settings.notify[state]} onChange={(on) => ask('setNotify', state, on)}>
          <StateMark state={state} />
          {stateLabel(state, language)}
        </Switch>
      ))}
      <div class="actions">
        <button type="button" class="button" onClick={() => ask('testNotification')}>
          {words.settings.testNotification}
        </button>
      </div>
    </Section>
  )
}

function Sounds() {
  const { words, settings } = usePage()
  return (
    <Section heading={words.settings.soundsHeading}>
      {SOUNDS.map((sound) => (
        <Switch key={sound} on={settings.sounds[sound]} onChange={(on) => ask('setSound', sound, on)}>
          {words.settings.sounds[sound]}
        </Switch>
      ))}
    </Section>
  )
}

function MorePages() {
  const { words, settings, snapshot, sidecar, language, go } = usePage()
  const pages = [
    ['shortcut', goWords(language).shortcut.heading, settings.shortcut || words.settings.off],
    ['folders', words.roots.heading, snapshot.folders.filter(({ exists }) => exists).length],
    ['remotes', words.remotes.heading, settings.remotes.length || words.settings.off],
    ['phone', words.phone.heading, settings.phone ? words.settings.on : words.settings.off],
    ['sidecar', SIDECAR_WORDS[language].settings.heading, words.settings[sidecar.on ? 'on' : 'off']],
  ] as const
  return (
    <div class="section">
      {pages.map(([view, heading, summary]) => (
        <button key={view} type="button" class="setting" onClick={() => go({ view })}>
          {heading} <span class="secondary end">{summary}</span>
          <Icon name="forward" />
        </button>
      ))}
    </div>
  )
}

function MutedProjects() {
  const { words, settings, home } = usePage()
  if (settings.mutedProjects.length === 0) return null
  return (
    <Section heading={words.settings.mutedProjects}>
      <ul>
        {settings.mutedProjects.map((project) => (
          <Removable
            key={project}
            {...(project.startsWith('!')
              ? {
                  text: words.settings.except(shortPath(project.slice(1), home)),
                  action: words.settings.remove,
                }
              : { text: shortPath(project, home), action: words.settings.unmute })}
            onRemove={() => ask('unmuteProject', project)}
          />
        ))}
      </ul>
    </Section>
  )
}
