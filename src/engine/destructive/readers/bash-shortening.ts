/** The most source that is parsed at once. */
const MAX_SOURCE = 64_000
/** In a longer script, a here-document or a string above this size is taken for data. */
const BULK = 4000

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

/** Brings a script down to a size that parses quickly. `cut` says that its end is missing. */
export function shortened(text: string): { source: string; cut: boolean } {
  const source = text.length > MAX_SOURCE ? withoutBulk(text) : text
  return { source: source.slice(0, MAX_SOURCE), cut: source.length > MAX_SOURCE }
}
