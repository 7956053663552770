import { Language, type Node, Parser } from 'web-tree-sitter'

/** Lends the syntax tree of `text` to `read`, and frees it afterwards. A text that is too much work is not read. */
export type PowerShellParser = (text: string, read: (root: Node) => void) => void

/** tree-sitter reports its progress once in a hundred parsing operations. */
const MAX_PROGRESS_REPORTS = 4000

export async function createPowerShellParser(wasm: {
  runtime: Uint8Array
  grammar: Uint8Array
}): Promise<PowerShellParser> {
  await Parser.init({ wasmBinary: wasm.runtime })
  const parser = new Parser().setLanguage(await Language.load(wasm.grammar))
  return (text, read) => {
    let reports = 0
    const tree = parser.parse(text, null, { progressCallback: () => ++reports > MAX_PROGRESS_REPORTS })
    // A parse that was stopped would otherwise resume on the next text.
    if (!tree) return parser.reset()
    try {
      read(tree.rootNode)
    } finally {
      tree.delete()
    }
  }
}
