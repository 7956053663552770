import { MAX_TEXT } from '../budget.ts'
import { LEFT_OUT } from '../call.ts'

/** In a script that is over a limit, a here-document or a string above this size is taken for data. */
const BULK = 1000

/** The parser's time grows faster than the source with open substitutions, and with here-documents. */
const MAX_OPEN_SUBSTITUTIONS = 16
const MAX_HERE_DOCUMENTS = 500
/** The parser recurses for each open bracket. */
const MAX_OPEN_BRACKETS = 200

const QUOTING =
  /\\.|(?<=^|\s)#.*|'[^']*'?|"[^"\\]*(?:\\[\s\S][^"\\]*)*"?|(?<!<)<<-? ?\\?["']?([\w.-]{1,40}).*/g

/** A command is huge because of the data that it carries, so leaving that out keeps the commands around it. */
function withoutBulk(text: string): string {
  const quoting = new RegExp(QUOTING)
  let kept = ''
  let from = 0
  for (
    let match = quoting.exec(text);
    match && kept.length + match.index - from < MAX_TEXT;
    match = quoting.exec(text)
  ) {
    const [token, delimiter] = match
    const start = delimiter ? quoting.lastIndex : match.index + 1
    if (delimiter) {
      const closing = new RegExp(`\\n\\t*${delimiter.replaceAll('.', '\\.')}(?=\\n|$)|$`, 'g')
      closing.lastIndex = start
      quoting.lastIndex = closing.exec(text)?.index ?? text.length
    }
    const end = delimiter || token.startsWith('#') ? quoting.lastIndex : quoting.lastIndex - 1
    if (end - start <= BULK) continue
    kept += text.slice(from, start) + (delimiter ? `\n${LEFT_OUT}` : LEFT_OUT)
    from = end
  }
  return kept + text.slice(from)
}

/** How much of a source parses quickly. Quoting is ignored, since no honest script comes near these limits. */
function affordableLength(source: string): number {
  /** For each open bracket, how many substitutions are open with it. */
  const open: number[] = []
  let hereDocuments = 0
  for (const { 0: mark, index } of source.slice(0, MAX_TEXT).matchAll(/[$<>]\(|\$\{|<<|[(){}]/g)) {
    if (mark === '<<') hereDocuments++
    else if (mark === ')' || mark === '}') open.pop()
    else open.push((open.at(-1) ?? 0) + mark.length - 1)
    const isTooDeep = (open.at(-1) ?? 0) > MAX_OPEN_SUBSTITUTIONS || open.length > MAX_OPEN_BRACKETS
    if (isTooDeep || hereDocuments > MAX_HERE_DOCUMENTS) return index
  }
  return Math.min(source.length, MAX_TEXT)
}

/** Brings a script down to a size that parses quickly. `cut` says that its end is missing. */
export function shortened(text: string): { source: string; cut: boolean } {
  if (affordableLength(text) === text.length) return { source: text, cut: false }
  const source = withoutBulk(text)
  const length = affordableLength(source)
  return { source: source.slice(0, length), cut: length < source.length }
}
