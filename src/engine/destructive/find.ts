import { FOUND, GLOB } from './call.ts'
import { A_REBUILDABLE_NAME, isRebuildable } from './rebuildable.ts'

export interface Find {
  /** For each starting point, a path that stands for what is found there. */
  found: string[]
  deletes: boolean
  /** The commands of `-exec` and its like, with `{}` still in them. */
  commands: string[][]
}

const TAKES_VALUE =
  /^-(?:i?(?:name|path|regex|lname|wholename)|[acm](?:time|min|newer)|newer\w*|x?type|user|group|perm|size|(?:max|min)depth|printf|fprint0?|fls|samefile|regextype)$/
const MAX_NAME = 255
const RUNS = /^-(?:exec|ok)(?:dir)?$/

/** Whether each alternative of an expression asks for something that only a tool makes, such as `-name '*.pyc'`, or for empty folders. */
function findsOnlyRebuildable(expression: readonly string[]): boolean {
  const alternatives: string[][] = [[]]
  for (const word of expression) {
    if (word === '-o' || word === '-or') alternatives.push([])
    else alternatives.at(-1)?.push(word)
  }
  const isNegation = (word = ''): boolean => word === '!' || word === '-not'
  const asksForRebuildable = (word: string, index: number, words: string[]): boolean =>
    /^-i?(?:name|path)$/.test(word) &&
    !isNegation(words[index - (words[index - 1] === '(' ? 2 : 1)]) &&
    isRebuildable(words[index + 1]?.slice(0, MAX_NAME).replaceAll(GLOB, '') ?? '')
  // An alternative that ends in `-prune` only keeps the search out of a folder.
  const acting = alternatives.filter(
    (words, index) => words.at(-1) !== '-prune' || index === alternatives.length - 1,
  )
  const asksForEmpty = (words: string[]): boolean =>
    /(?<!(?:!|-not) )-empty\b/.test(words.join(' ')) && words.includes('d')
  return acting.every((words) => words.some(asksForRebuildable) || asksForEmpty(words))
}

/** Reads the arguments of `find`, whose expression no option parser understands. */
export function readFind(args: readonly string[]): Find {
  const words = args.filter((word, index) => index > 2 || !/^-(?:[HLPEXdsx]|O\d)$/.test(word))
  const start = words.findIndex((word) => /^[-(!]/.test(word))
  const roots = start < 0 ? words : words.slice(0, start)
  const commands: string[][] = []
  // In a shallow search a name narrows what is found, so that tidying /tmp need not touch a workspace there.
  const narrows = words.includes('-maxdepth') && !words.some((word) => /^(?:!|-not|-or?)$/.test(word))
  let deletes = false
  let name = '*'
  for (let index = roots.length; index < words.length; index++) {
    const word = words[index] ?? ''
    if (word === '-delete') deletes = true
    if (word === '-name' && narrows) name = words[index + 1]?.slice(0, MAX_NAME) ?? name
    if (TAKES_VALUE.test(word)) index++
    if (!RUNS.test(word)) continue
    const command: string[] = []
    while (++index < words.length && words[index] !== ';' && words[index] !== '+')
      command.push(words[index] ?? '')
    commands.push(command)
  }
  if (findsOnlyRebuildable(words.slice(roots.length))) name = A_REBUILDABLE_NAME
  return {
    found: (roots.length > 0 ? roots : ['.']).map((root) => `${root}/${FOUND}${name}`),
    deletes,
    commands,
  }
}
