/** The most source that is parsed at once. */
const MAX_SOURCE = 64_000
/** In a longer script, a here-document or a string above this size is taken for data. */
const BULK = 4000

/** The parser's time grows faster than the source with open substitutions, and with here-documents. */
const MAX_OPEN_SUBSTITUTIONS = 16
const MAX_HERE_DOCUMENTS = 500

const QUOTING =
  /\\.|(?<=^|\s)#.*|'[^']*'?|"[^"\\]*(?:\\[\s\S][^"\\]*)*"?|(?<!<)<<-? ?\\?["']?([\w.-]{1,40}).*/g

/** A command is huge because of the data that it carries, so leaving that out keeps the commands around it. */
function withoutBulk(text: string): string {
  const quoting = new RegExp(QUOTING)
  let kept = ''
  let from = 0
  for (
    let match = quoting.exec(text);
    match && kept.length + match.index - from < MAX_SOURCE;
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
    kept += text.slice(from, start)
    from = end
  }
  return kept + text.slice(from)
}

/** How much of a source parses quickly. Quoting is ignored, since no honest script comes near these limits. */
function affordableLength(source: string): number {
  let open = 0
  let hereDocuments = 0
  for (const { 0: mark, index } of source.matchAll(/[$<>]\(|\$\{|<<|[)}]/g)) {
    if (mark === '<<') hereDocuments++
    else open = Math.max(0, open + (mark.length === 2 ? 1 : -1))
    if (open > MAX_OPEN_SUBSTITUTIONS || hereDocuments > MAX_HERE_DOCUMENTS) return index
  }
  return source.length
}

/** Brings a script down to a size that parses quickly. `cut` says that its end is missing. */
export function shortened(text: string): { source: string; cut: boolean } {
  const source = text.length > MAX_SOURCE ? withoutBulk(text) : text
  const length = affordableLength(source.slice(0, MAX_SOURCE))
  return { source: source.slice(0, length), cut: length < source.length }
}
