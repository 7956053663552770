import {
  byName,
  type Call,
  callOf,
  FOUND,
  GLOB,
  linesOf,
  type Script,
  UNKNOWN,
  type Wrapper,
} from '../call.ts'
import { readFind } from '../find.ts'
import { readOptions } from '../options.ts'
import { A_REBUILDABLE_NAME, isRebuildable } from '../rebuildable.ts'
import { shellScript } from './scripts.ts'

/** More places for the item than this would multiply the command's size. */
const MAX_MARKS = 20
/** Stands for a list that only running the command would give. */
const UNKNOWN_ITEMS = `${UNKNOWN}/${GLOB}*`

const itemsIn = (input: string | undefined): string[] =>
  input === undefined ? [UNKNOWN_ITEMS] : linesOf(input)

/** The command for each item, which takes the place of `mark`, or goes last if there is none. */
function* forEachItem(
  words: readonly string[],
  mark: string | RegExp,
  items: readonly string[],
  run: (words: string[]) => Call | Script,
): Generator<Call | Script> {
  const marks = words.reduce((count, word) => count + word.split(mark).length - 1, 0)
  for (const item of marks > MAX_MARKS ? [UNKNOWN] : new Set(items))
    yield run(marks > 0 ? words.map((word) => word.split(mark).join(item)) : [...words, item])
}

const xargs: Wrapper = ({ args, input, scope }) => {
  const valued = 'I J L n P s d E a R S max-args max-procs max-chars delimiter arg-file'
  const { operands, values, has } = readOptions(args, { valued, leading: true })
  const mark = values('I J replace')[0] || (has('i replace') ? '{}' : undefined)
  const items = itemsIn(has('a arg-file') ? undefined : input)
  if (operands.length === 0 || has('help version')) return []
  if (mark) return forEachItem(operands, mark, items, (words) => callOf(words, scope))
  return [callOf([...operands, ...items.flatMap((item) => item.trim().split(/\s+/))], scope)]
}

const parallel: Wrapper = ({ args, input, scope }) => {
  const valued = 'j jobs P n N L a S sshlogin I d delay timeout joblog results colsep halt retries'
  const { operands, has } = readOptions(args, { valued, leading: true })
  const end = operands.findIndex((word) => word.startsWith(':::'))
  const items = end < 0 ? itemsIn(input) : operands[end] === ':::' ? operands.slice(end + 1) : [UNKNOWN_ITEMS]
  if (has('dry-run dryrun help')) return []
  return forEachItem(end < 0 ? operands : operands.slice(0, end), /\{[\d./]{0,3}\}/, items, (words) =>
    shellScript(words, scope),
  )
}

function* find({ args, scope }: Call): Generator<Call | Script> {
  const { found, commands } = readFind(args)
  for (const words of commands) {
    if (words.some((word) => word.includes('{}')))
      yield* forEachItem(words, '{}', found, (each) => callOf(each, scope))
    else yield callOf(words, scope)
  }
}

const fd: Wrapper = ({ args, scope }) => {
  const start = args.findIndex((word) => /^(?:-[xX]|--exec(?:-batch)?)$/.test(word))
  if (start < 0) return []
  const [pattern = '', root = '.'] = readOptions(args.slice(0, start), {
    valued: 'e extension t type d max-depth E exclude',
  }).operands
  const name = isRebuildable(pattern.slice(0, 255).replace(/[\\^$]/g, '')) ? A_REBUILDABLE_NAME : '*'
  return forEachItem(args.slice(start + 1), '{}', [`${root}/${FOUND}${name}`], (words) =>
    callOf(words, scope),
  )
}

/** Programs that run a command for each item of a list. */
export const BATCH_WRAPPERS = byName<Wrapper>({
  'xargs gxargs': xargs,
  parallel,
  'find gfind': find,
  'fd fdfind': fd,
  git: ({ args, scope }) => {
    const [command, action, ...rest] = readOptions(args, { valued: 'C c', leading: true }).operands.filter(
      (word) => !/^--(?:quiet|recursive)$/.test(word),
    )
    return command === 'submodule' && action === 'foreach' ? [shellScript(rest, scope)] : []
  },
})
