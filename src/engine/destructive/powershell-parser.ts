import { Language, type Node, Parser } from 'web-tree-sitter'

/** Lends the syntax tree of `text` to `read`, and frees it afterwards. */
export type PowerShellParser = <Result>(text: string, read: (root: Node) => Result) => Result | undefined

export async function createPowerShellParser(wasm: {
  runtime: Uint8Array
  grammar: Uint8Array
}): Promise<PowerShellParser> {
  await Parser.init({ wasmBinary: wasm.runtime })
  const parser = new Parser().setLanguage(await Language.load(wasm.grammar))
  return (text, read) => {
    const tree = parser.parse(text)
    try {
      return tree ? read(tree.rootNode) : undefined
    } finally {
      tree?.delete()
    }
  }
}
