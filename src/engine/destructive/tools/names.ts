import { wordSet, wordsOfName } from '../../../util/words.ts'
import type { ForeignCall } from '../../events/events.ts'
import { isSecretName } from '../../secrets/names.ts'
import { isRehearsal, namedArguments, ownName } from './call.ts'

const DELETES = wordSet(
  'delete drop destroy remove rm purge wipe truncate terminate flush uninstall erase teardown',
)
/** A name with one of these only looks at a deletion, or undoes it: `get_delete_project_status`. */
const ONLY_TELLS = wordSet(`
  get list describe show search find check can preview plan explain validate estimate simulate cancel undo
  restore generate docs help from drag`)

/** What holds data, in the singular. Deleting a comment, a label or a to-do is everyday work. */
const HOLDS_DATA = wordSet(`
  database db schema table column collection dataset keyspace warehouse datasource partition graph
  project repository repo branch organization org tenant account workspace environment
  cluster namespace deployment statefulset pod pvc pv volume disk instance vm droplet server stack
  bucket snapshot backup queue topic secret vault zone site app application service
  directory`)
/** These are data only on some servers: a spreadsheet's column or a browser's app is not. */
const ONLY_ON_SERVERS: readonly (readonly [server: RegExp, things: ReadonlySet<string>])[] = [
  [
    /k8s|kube|openshift|helm|argo|docker|podman|aws|azure|gcp|gcloud|cloudflare|terraform|pulumi/,
    wordSet(
      'kubectl helm k8s resource release chart container node group worker function infrastructure terraform',
    ),
  ],
  [/elastic|opensearch|pinecone|meili|algolia|vector/, wordSet('index indice')],
]
/** Where a table, a column or a project is part of a document or a view. */
const EDITS_DOCUMENTS =
  /\b(?:browser|playwright|puppeteer|chrome|figma|excel|sheets?|word|docx|slides|powerpoint|simulator|mobile|kanban)\b/
const RESETS = wordSet('database db branch')

/** Words around the thing that say nothing about it, as in `delete_project_by_id`. */
const FILLERS = wordSet('by id name tool permanently force recursive batch bulk v1 v2')

const isEmpty = (filter: unknown): boolean =>
  filter === undefined || filter === '{}' || (filter instanceof Object && Object.keys(filter).length === 0)

/** Tools that destroy only with certain arguments, by the end of their name. */
const WITH_ARGUMENTS: readonly (readonly [
  name: RegExp,
  destroys: (args: Map<string, unknown>) => boolean,
])[] = [
  [
    /(?:delete|update) many$/,
    (args) => isEmpty(args.get('filter') ?? args.get('query') ?? args.get('where')),
  ],
  [/git push$/, (args) => args.get('force') === true || args.get('force_with_lease') === true],
  [/git reset$/, (args) => args.get('mode') === 'hard' || args.get('hard') === true],
  [/\bflush ?(?:all|db)$/, () => true],
]

function deletesData(words: readonly string[], server: string): boolean {
  const [thing = ''] = words
    .filter((word) => !DELETES.has(word) && !FILLERS.has(word) && word !== 'reset')
    .slice(-1)
  const singular = thing.replace(/ies$/, 'y').replace(/(?<=ch|x)es$|(?<!k8)s$/, '')
  if (words.includes('reset')) return RESETS.has(singular)
  return (
    words.some((word) => DELETES.has(word)) &&
    (HOLDS_DATA.has(singular) ||
      (words.includes('all') && /\b(?:data|rows|records|documents|entities)$/.test(words.join(' '))) ||
      ONLY_ON_SERVERS.some(([pattern, things]) => pattern.test(server) && things.has(singular)))
  )
}

/** The call in brief, if the tool's name plainly says that it deletes a database, a project or a cluster's resource. */
export function destructiveToolName({ tool, args }: ForeignCall): string | undefined {
  const named = namedArguments(args)
  const fullName = wordsOfName(tool).join(' ')
  // One tool may serve several verbs, as in `manage_database` with `action: "drop"`.
  const action = named.get('action') ?? named.get('operation')
  const verbs = typeof action === 'string' && /^[\w-]{1,40}$/.test(action) ? wordsOfName(action) : []
  const words = [...wordsOfName(ownName(tool)), ...verbs]
  if (isRehearsal(named) || EDITS_DOCUMENTS.test(fullName) || words.some((word) => ONLY_TELLS.has(word)))
    return undefined
  const destroys =
    deletesData(words, fullName) ||
    WITH_ARGUMENTS.some(([name, test]) => name.test(words.join(' ')) && test(named))
  const targets = [...named]
    .flatMap(([name, value]) => (typeof value === 'string' && !isSecretName(name) ? value : []))
    .slice(0, 3)
  return destroys ? [ownName(tool), ...targets].join(' ') : undefined
}
