import { FOUND } from './call.ts'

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
  return {
    found: (roots.length > 0 ? roots : ['.']).map((root) => `${root}/${FOUND}${name}`),
    deletes,
    commands,
  }
}
