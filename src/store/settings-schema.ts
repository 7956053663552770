import * as z from 'zod'
import { DEFAULT_FINDINGS, DEFAULT_HOOKS } from './hook-defaults.ts'

const text = z.string().min(1)

/** A warning level and a critical one. */
const levels = (level: z.ZodNumber, { warning, critical }: { warning: number; critical: number }) =>
  z
    .strictObject({ warning: level.default(warning), critical: level.default(critical) })
    .refine((pair) => pair.warning <= pair.critical, 'warning must not be above critical')
    .prefault({})

const repeats = z.number().int().min(2, 'a repeat count must be 2 or more')
const share = z.number().gt(0).max(1)
const count = z.number().int().min(1)

const address = z
  .url({ protocol: /^https?$/, error: 'use an address that starts with https:// or http://' })
  .refine((url) => !/[@?#]/.test(url), 'give the address alone, with no password or token in it')

/** A name with no slash, or a path that starts at a root, a home, a drive, a remote's root or `**`. */
const MUTABLE = /^!?(?:[^\\/]+[\\/]*$|(?:~|\*\*|[^\\/]+:)?[\\/])/

const mutedProject = text
  // In JSON, the `\r` and `\t` of "D:\repos\tool" are a line break and a tab.
  .regex(/^\P{Cc}*$/u, 'this matches no project: write / or a double backslash between folders')
  .regex(MUTABLE, 'this matches no project: give a project’s name, or a folder’s full path')

const MODIFIER = '(?:control|ctrl|alt|option|super|meta|command|cmd|commandorcontrol|cmdorctrl)'
const KEY = "(?:[a-z\\d`=;',./[\\]\\\\-]|space|tab|enter|up|down|left|right|home|end|pageup|pagedown|insert)"
const FUNCTION_KEY = 'f(?:[1-9]|1\\d|2[0-4])'
/** An Electron accelerator. Without a modifier other than Shift, a key that types would be lost to every program. */
const SHORTCUT = new RegExp(
  `^(?:|(?:shift\\+)?(?:${FUNCTION_KEY}|${MODIFIER}\\+(?:(?:${MODIFIER}|shift)\\+)*(?:${KEY}|${FUNCTION_KEY})))$`,
  'i',
)

const sidecar = z.strictObject({
  mode: z.enum(['free', 'smart']).default('free'),
  /** The popover's offer has been answered. */
  asked: z.boolean().default(false),
  provider: z.enum(['deepseek', 'ollama', 'llama.cpp']).optional(),
  baseUrl: address.optional(),
  model: text.optional(),
  keyVariable: z
    .string()
    .regex(/^[A-Z_][A-Z\d_]*$/, 'give the name of an environment variable, in capitals, and not the key')
    .optional(),
  apiKey: z.never('secrets do not belong in this file: name a variable in keyVariable').optional(),
  extraBody: z.record(z.string(), z.unknown()).default({}),
  intervalMs: z.number().int().min(0).default(25_000),
  minNewEvents: count.default(3),
  maxTokens: count.default(400),
  timeoutMs: count.max(600_000).default(15_000),
  maxInflight: count.default(1),
  urgentFailStreak: count.default(2),
  dailyTokens: count.default(1_000_000),
})

export const settingsSchema = z.strictObject({
  language: z.enum(['system', 'en', 'zh', 'fr']).default('system'),
  roots: z
    .array(
      z.strictObject({
        agent: text,
        path: text,
        // Off unless the user says so: a foreign pid that looks dead here would raise a false alarm.
        local: z.boolean().default(false),
      }),
    )
    .default([]),
  codexSocket: z.boolean().default(true),
  shellTools: z
    .array(
      z.strictObject({
        name: text,
        argument: text.default('command'),
        dialect: z.enum(['bash', 'powershell']).default('bash'),
      }),
    )
    .default([]),
  notify: z
    .strictObject({
      dangerous: z.boolean().default(true),
      erroring: z.boolean().default(true),
      stuck: z.boolean().default(true),
      waiting: z.boolean().default(true),
      /** Follows `waiting` until it is set. */
      done: z.boolean().optional(),
    })
    .prefault({}),
  sounds: z
    .strictObject({
      dangerous: z.boolean().default(true),
      blocked: z.boolean().default(true),
      done: z.boolean().default(true),
    })
    .prefault({}),
  keepAwake: z.boolean().default(false),
  // Editors and desktops use most pairs of modifiers, and Control+Alt types characters on many keyboards.
  shortcut: z
    .string()
    .regex(SHORTCUT, 'give modifiers and a key, such as Control+Shift+Super+J, or "" for no shortcut')
    .default('Control+Shift+Super+J'),
  mutedProjects: z.array(mutedProject).default([]),
  findings: z
    .strictObject({
      identicalCalls: levels(repeats, DEFAULT_FINDINGS.identicalCalls),
      similarCalls: levels(repeats, DEFAULT_FINDINGS.similarCalls),
      cycleRounds: levels(repeats, DEFAULT_FINDINGS.cycleRounds),
      sameError: levels(repeats, DEFAULT_FINDINGS.sameError),
      errorRate: levels(share, DEFAULT_FINDINGS.errorRate),
      contextUsed: levels(share, DEFAULT_FINDINGS.contextUsed),
      window: z.number().int().min(10).max(10_000).default(DEFAULT_FINDINGS.window),
      cap: z.number().int().min(1).max(1000).default(DEFAULT_FINDINGS.cap),
    })
    .prefault({}),
  phone: z
    .strictObject({
      server: address,
      topic: z.string().regex(/^[-\w]{1,64}$/, 'use 1 to 64 letters, digits, - or _'),
      token: z.never('secrets do not belong in this file: set BECKON_NTFY_TOKEN').optional(),
      details: z.boolean().default(false),
    })
    .optional(),
  remotes: z
    .array(
      z.string().regex(/^(?!-)[-\p{L}\p{N}_.@:%+/[\]]{1,255}$/u, 'use a host as you would give it to ssh'),
    )
    .default([]),
  /** A program, or a program and its arguments. Never a shell line. */
  onAlert: z.union([text, z.tuple([text], z.string())]).optional(),
  hooks: z
    .strictObject({
      pendingCommand: z.boolean().default(DEFAULT_HOOKS.pendingCommand),
      liveAlerts: z.boolean().default(DEFAULT_HOOKS.liveAlerts),
      turnSummary: z.boolean().default(DEFAULT_HOOKS.turnSummary),
    })
    .prefault({}),
  sidecar: sidecar.prefault({}),
})

export type Settings = z.output<typeof settingsSchema>
export type SidecarSettings = Settings['sidecar']

export const defaultSettings = (): Settings => settingsSchema.parse({})
