/** A model writes Markdown, and sometimes JSON. People are shown neither's marks. Every pattern is bounded. */
import { isSecretName } from '../secrets/names.ts'
import { MASK } from '../secrets/values.ts'

export interface TextBlock {
  kind: 'paragraph' | 'heading' | 'code'
  text: string
}

const LONGEST_JSON = 65_536
const FENCE = /^\s*(?:```|~~~)[^`]*$/
const HEADING = /^ {0,3}#{1,6} +/
/** A rule, the line under a table's head, or a directive for the agent's own app such as `::push{…}`. */
const DECORATION = /^[\s|:*_=-]{3,}$|^::[\w-]+\{.*\}$/
const INLINE_MARK =
  /`([^`]{1,500})`|!?\[([^[\]]{1,300})\]\([^()]{1,500}\)|(?<![\w*/])\*([^\s*][^*]{0,200})(?<!\s)\*(?![\w*])|\*\*(?!\/)|~~/g

const withoutInlineMarks = (text: string): string =>
  text.replace(
    INLINE_MARK,
    (_, code?: string, label?: string, stressed?: string) =>
      code ?? withoutInlineMarks(label ?? stressed ?? ''),
  )

function plainLine(line: string): string {
  const cells = /^\s*\|(.*)\|$/.exec(line)?.[1]?.split('|')
  const text = cells?.map((cell) => cell.trim()).join(' · ') ?? line
  return withoutInlineMarks(text.replace(/^(?:> ?)+/, '').replace(/^(\s*)[-*+] +/, '$1• '))
}

/** The values in a JSON object or list, a line each. Any other text stays as it is. */
export function withoutJson(text: string): string {
  if (text.length > LONGEST_JSON || !/^\s*[[{]/.test(text)) return text
  const texts: string[] = []
  const others: string[] = []
  try {
    JSON.parse(text, (name, value) => {
      if (typeof value === 'string') texts.push(isSecretName(name) ? MASK : value)
      else if (typeof value !== 'object') others.push(`${name}: ${value}`)
    })
  } catch {
    return text
  }
  return (texts.length > 0 ? texts : others).join('\n')
}

export function textBlocks(markdown: string): TextBlock[] {
  const blocks: TextBlock[] = []
  let open: TextBlock | undefined
  const begin = (kind: TextBlock['kind'], text = ''): TextBlock => {
    const block = { kind, text }
    blocks.push(block)
    return block
  }
  for (const raw of withoutJson(markdown).split('\n')) {
    const line = raw.trimEnd()
    if (FENCE.test(line)) open = open?.kind === 'code' ? undefined : begin('code')
    else if (open?.kind === 'code') open.text += `${line}\n`
    else if (line === '') open = undefined
    else if (HEADING.test(line)) {
      begin('heading', plainLine(line.replace(HEADING, '')))
      open = undefined
    } else if (!DECORATION.test(line)) {
      open ??= begin('paragraph')
      open.text += `${plainLine(line)}\n`
    }
  }
  return blocks.map(({ kind, text }) => ({ kind, text: text.trimEnd() })).filter(({ text }) => text)
}

/** The same as one line. */
export const plainProse = (markdown: string): string =>
  textBlocks(markdown)
    .map(({ text }) => text)
    .join(' ')
    .replace(/\s+/g, ' ')
