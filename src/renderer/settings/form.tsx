import type { ComponentChildren } from 'preact'
import { useLayoutEffect, useState } from 'preact/hooks'
import { ask } from '../bridge.ts'
import { usePage } from '../context.ts'
import type { Field, SecretState } from '../contract.ts'
import { BackButton, Frame } from '../frame.tsx'

export function FormPage(props: { heading: string; intro: string; children: ComponentChildren }) {
  // What goes into a form is often fetched from another window, which must not close this one.
  useLayoutEffect(() => {
    ask('stayOpen', true)
    return () => void ask('stayOpen', false)
  }, [])
  const header = (
    <>
      <BackButton to="settings" />
      <h1>{props.heading}</h1>
    </>
  )
  return (
    <Frame header={header}>
      <p class="intro secondary">{props.intro}</p>
      {props.children}
    </Frame>
  )
}

type Values = (name: string) => string

/** `save` answers with the field that it refuses, which then gets the focus. */
export function useForm(save: (values: Values) => Promise<Field | undefined>) {
  const [refused, setRefused] = useState<Field>()
  async function onSubmit(event: Event & { currentTarget: HTMLFormElement }) {
    event.preventDefault()
    const form = event.currentTarget
    const data = new FormData(form)
    const field = await save((name) => String(data.get(name) ?? '').trim())
    setRefused(field)
    if (field) form.querySelector<HTMLElement>(`[name=${field}]`)?.focus()
    else for (const input of form.querySelectorAll<HTMLInputElement>('[data-clears]')) input.value = ''
  }
  return { refused, onSubmit }
}

interface TextFieldProps {
  name: Field
  refused: Field | undefined
  placeholder?: string
  /** A field without one is emptied once it is saved. */
  initial?: string
}

export function TextField({ name, refused, placeholder, initial }: TextFieldProps) {
  const { label, help } = usePage().words.fields[name]
  const invalid = refused === name
  return (
    <div class="field">
      <label for={name}>{label}</label>
      <input
        id={name}
        name={name}
        {...(name === 'token' || name === 'apiKey'
          ? ({ type: 'password' } as const)
          : ({ type: 'text' } as const))}
        defaultValue={initial}
        placeholder={placeholder}
        maxLength={1024}
        data-clears={initial === undefined || undefined}
        aria-invalid={invalid}
        aria-describedby={invalid ? `${name}-help` : undefined}
      />
      {invalid && (
        <p id={`${name}-help`} class="refusal" role="alert">
          {help}
        </p>
      )}
    </div>
  )
}

export function SavedSecret({ state, onForget }: { state: SecretState; onForget(): void }) {
  const words = usePage().words.phone
  if (state === 'none') return null
  return (
    <p class="setting">
      <span class={state === 'protected' ? 'secondary' : 'refusal'}>{words.token[state]}</span>
      <button type="button" class="link end" onClick={onForget}>
        {words.forget}
      </button>
    </p>
  )
}

export function Checkbox(props: { name: string; initial?: boolean; children: string }) {
  return (
    <label class="checkbox">
      <input type="checkbox" name={props.name} defaultChecked={props.initial} />
      {props.children}
    </label>
  )
}

export function Removable(props: { text: string; action: string; onRemove(): void }) {
  return (
    <li class="setting">
      <span class="path">{props.text}</span>
      <button
        type="button"
        class="link end"
        onClick={() => {
          // This button is about to go, and would take the keyboard's place with it.
          document.querySelector<HTMLElement>('[data-first-focus]')?.focus()
          props.onRemove()
        }}
      >
        {props.action}
      </button>
    </li>
  )
}
