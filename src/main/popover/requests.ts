import * as z from 'zod'
import {
  type Answer,
  ENDPOINT_CHOICES,
  LANGUAGE_CHOICES,
  NOTIFY_SWITCHES,
  type RequestName,
  type Requests,
  SNOOZE_CHOICES,
  SOUNDS,
} from '../../renderer/contract.ts'

export type Handlers = {
  [Name in RequestName]: (...args: Parameters<Requests[Name]>) => Answer<Name> | Promise<Answer<Name>>
}

const none = z.tuple([])
const text = z.string().max(4096)
const endpoint = z.enum(ENDPOINT_CHOICES)
const position = z.number().int().min(0)
const point = z.union([
  z.object({ at: z.number(), file: text, offset: position, index: position }),
  z.strictObject({ at: z.number() }),
])

const ARGUMENTS: { [Name in RequestName]: { parse(args: unknown): Parameters<Requests[Name]> } } = {
  start: none,
  fit: z.tuple([z.number().min(0)]),
  stayOpen: z.tuple([z.boolean()]),
  close: none,
  wasOnScreen: z.tuple([text]),
  dismiss: z.tuple([text]),
  goToSession: z.tuple([text]),
  wayBack: z.tuple([text]),
  copyResumeCommand: z.tuple([text]),
  hookOffers: none,
  addHook: z.tuple([text]),
  copySetupCommand: z.tuple([z.string().regex(/^[\w-]+$/)]),
  details: z.tuple([text]),
  eventsAround: z.tuple([text, point]),
  snooze: z.tuple([z.enum(SNOOZE_CHOICES)]),
  setMuted: z.tuple([text, z.boolean()]),
  unmuteProject: z.tuple([text]),
  setLanguage: z.tuple([z.enum(LANGUAGE_CHOICES)]),
  setNotify: z.tuple([z.enum(NOTIFY_SWITCHES), z.boolean()]),
  setSound: z.tuple([z.enum(SOUNDS), z.boolean()]),
  setKeepAwake: z.tuple([z.boolean()]),
  setShortcut: z.tuple([text]),
  addRoot: z.tuple([z.object({ agent: text, path: text, local: z.boolean() })]),
  removeRoot: z.tuple([text, text]),
  addRemote: z.tuple([text]),
  removeRemote: z.tuple([text]),
  setPhone: z.tuple([z.object({ server: text, topic: text, details: z.boolean() }), text]),
  removePhone: none,
  phoneTokenState: none,
  forgetPhoneToken: none,
  testPhone: none,
  answerSidecarOffer: none,
  turnSidecarOn: z.tuple([endpoint, text, text]),
  turnSidecarOff: none,
  sidecarKeyState: z.tuple([endpoint]),
  forgetSidecarKey: z.tuple([endpoint]),
  startsAtLogin: none,
  setStartAtLogin: z.tuple([z.boolean()]),
  openSettingsFile: none,
  testNotification: none,
  startDemo: none,
  quit: none,
}

const isRequestName = (name: unknown): name is RequestName =>
  typeof name === 'string' && Object.hasOwn(ARGUMENTS, name)

const run = <Name extends RequestName>(handlers: Handlers, name: Name, args: unknown) =>
  handlers[name](...ARGUMENTS[name].parse(args))

/** The page shows untrusted text, so nothing that it sends is taken on trust. */
export async function answer(handlers: Handlers, name: unknown, args: unknown): Promise<unknown> {
  if (!isRequestName(name)) throw new Error('Unknown request')
  return run(handlers, name, args)
}
