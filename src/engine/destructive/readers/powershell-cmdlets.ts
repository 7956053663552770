import { byName, type Call, FOUND, ITEM, UNKNOWN } from '../call.ts'
import { pathsOf, readParameters } from '../parameters.ts'
import { FRESH_TEMP, resolvePath, TEMP } from '../paths.ts'
import { A_REBUILDABLE_NAME, isRebuildable } from '../rebuildable.ts'

/** Spelt as for another shell's command of the same name, which is then what its author means. */
const FOREIGN_OPTION = /^(?:-(?:rf|fr)[a-z]?|--[a-z-]+|(?:\/[sqf])+)$/i

/** Resolves the aliases of `Remove-Item`. */
export const withoutAlias = (call: Call): Call =>
  /^(?:ri|rm|rmdir|rd|del|erase)$/.test(call.name) && !call.args.some((word) => FOREIGN_OPTION.test(word))
    ? { ...call, name: 'remove-item' }
    : call

function childItems({ args, input }: Call): string {
  const parameters = readParameters(args)
  const [folder = input ?? '.', ...others] = pathsOf(parameters)
  const wanted = [...parameters.values('filter', 'include'), ...others]
  const names = wanted.length > 0 ? wanted : [folder]
  if (names.every((name) => isRebuildable(name.slice(0, 255)))) return A_REBUILDABLE_NAME
  const name = parameters.has('recurse')
    ? `${FOUND}*`
    : (parameters.values('filter')[0]?.slice(0, 255) ?? '*')
  // A second positional argument is a filter, not a folder.
  return [folder, ...others.filter((path) => !path.startsWith('*'))]
    .map((path) => `${path}/${name}`)
    .join(ITEM)
}

function joinedPath({ args }: Call): string {
  const { values, positional } = readParameters(args, 'path childpath name itemtype type value')
  return [...values('path'), ...positional, ...values('childpath', 'name')].join('/')
}

function setLocation({ args, scope }: Call): undefined {
  scope.cwd = resolvePath(pathsOf(readParameters(args))[0] ?? UNKNOWN, scope.cwd)
}

/** Cmdlets whose effect on the session, or whose output, later commands depend on. Each gives its output. */
export const CMDLETS = byName<(call: Call) => string | undefined>({
  'write-output write echo': ({ args }) => args.join('\n'),
  'get-childitem gci ls dir': childItems,
  'get-item gi resolve-path rvpa convert-path': ({ args, input }) =>
    pathsOf(readParameters(args)).join(ITEM) || input,
  'where-object where ? select-object select sort-object sort out-string': ({ input }) => input,
  'join-path new-item ni mkdir md': joinedPath,
  'get-wmiobject gwmi get-ciminstance gcim': ({ args }) => args.find((word) => /^win32_/i.test(word)),
  'new-temporaryfile': () => FRESH_TEMP,
  'get-location gl pwd': ({ scope }) => scope.cwd,
  'set-location sl cd chdir push-location pushd pop-location popd': setLocation,
})

/** .NET methods that build paths, by their name in lower case. */
export const METHODS = byName<(args: string[], target: string) => string | undefined>({
  gettemppath: () => `${TEMP}/`,
  'gettempfilename createtempsubdirectory': () => FRESH_TEMP,
  'combine getfullpath': (args) => args.join('/'),
  'tostring trim trimend': (_args, target) => target,
})
