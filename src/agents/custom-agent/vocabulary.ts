// The public input of `beckon emit`, as docs/emit.md describes it.
import * as z from 'zod'
import { isRecord } from '../../util/values.ts'
import { parseJson } from '../shared/fields.ts'
import { VERSION } from './layout.ts'

const name = z.string().min(1).max(200)
const text = z.string()
const id = z.union([name, z.number().transform(String)]).optional()

/** An unknown member is refused, since a misspelt `command` would hide a destructive call. */
const lineOf = <Type extends string, Members extends z.ZodRawShape>(type: Type, members: Members) =>
  z.strictObject({
    v: z.literal(VERSION, `this release reads version ${VERSION}`).optional(),
    type: z.literal(type),
    // It becomes a file's name.
    session: z
      .string()
      .regex(/^\w[\w.-]{0,127}$/, 'use 1 to 128 letters, digits, _, - or ., and do not start with - or .')
      .optional(),
    cwd: z.string().min(1).max(4096).optional(),
    title: text.optional(),
    pid: z.int32().positive().optional(),
    ...members,
  })

const lineSchema = z.discriminatedUnion(
  'type',
  [
    lineOf('prompt', { text }),
    lineOf('call', {
      id,
      command: text.optional(),
      shell: z.enum(['bash', 'powershell']).optional(),
      tool: name.optional(),
      input: z.record(z.string(), z.unknown()).optional(),
      role: z.enum(['read', 'write', 'web', 'poll']).optional(),
      timeoutMs: z.number().positive().optional(),
    }).refine(({ command, tool }) => command || tool, 'a call needs a command or a tool'),
    lineOf('result', { id, failed: z.boolean().optional(), text: text.optional() }),
    lineOf('ask', { id, question: text.min(1).optional() }),
    lineOf('answer', { id, denied: z.boolean().optional() }),
    lineOf('reply', { text }),
    lineOf('end', {
      error: text.optional(),
      status: z.int().optional(),
      interrupted: z.boolean().optional(),
    }),
  ],
  'use prompt, call, result, ask, answer, reply or end',
)

export type Line = z.output<typeof lineSchema>

/** The line, or what is wrong with it. The cause quotes no value. */
export function parseLine(json: string): Line | string {
  const written = parseJson(json)
  if (!isRecord(written)) return 'not a JSON object'
  // Many programs write null for a value that they do not have.
  const members = Object.entries(written).filter(([, value]) => value !== null)
  const { data, error } = lineSchema.safeParse(Object.fromEntries(members))
  const [{ path = [], message = '' } = {}] = error?.issues ?? []
  return data ?? [...path, message].join(': ')
}
