import * as z from 'zod'
import { maskedExcerpt } from '../engine/view/evidence.ts'
import type { Note } from '../engine/view/notes.ts'
import type { Question } from './request.ts'

const TEXT_LENGTH = 160
const FENCED = /^```(?:json)?([\s\S]*)```$/i

const text = z.string().transform((said) => maskedExcerpt(said, TEXT_LENGTH))
const words = text.refine((said) => said !== '')

const answerSchema = z.strictObject({
  now: words,
  because: text.nullable(),
  predict: z.strictObject({ tool: words, target: text, intent: text }).nullable(),
  fork: z.strictObject({ chosen: words, alternative: words }).nullable(),
  alignment: z.number().min(0).max(100),
  confidence: z.number().min(0).max(1),
  anchors: z.array(z.string()).min(1).max(3),
})

function parseJson(content: string): unknown {
  try {
    return JSON.parse(FENCED.exec(content)?.[1] ?? content)
  } catch {
    return undefined
  }
}

/** Undefined for anything but the one object that was asked for. A code fence around it is let pass, and nothing is repaired. */
export function readAnswer(content: string, { refs }: Question): Omit<Note, 'at' | 'model'> | undefined {
  const { data } = answerSchema.safeParse(parseJson(content.trim()))
  if (!data?.anchors.every((id) => refs.has(id))) return undefined
  return { ...data, anchors: [...new Set(data.anchors)].flatMap((id) => refs.get(id) ?? []) }
}
