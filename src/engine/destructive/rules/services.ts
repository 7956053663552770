import { byName, type Rule } from '../call.ts'
import { readOptions } from '../options.ts'

export const DOCKER_VALUED =
  'H host c context config l log-level f file p project-name project-directory profile env-file'
export const KUBECTL_VALUED =
  'n namespace context kube-context cluster user kubeconfig s server token as as-group request-timeout v c container'

/** A subcommand that deletes, as a pattern for the operands, and the options of which it needs one. */
type Deletion = RegExp | [operands: RegExp, needs: string]

/** A tool with subcommands. `valued` lists the options with a value that may come before them. */
const tool =
  (valued: string, ...deletions: Deletion[]): Rule =>
  ({ args }) => {
    const { operands, has } = readOptions(args, { valued })
    // The closing space lets a pattern tell `rm ` from `rm-cache `.
    const words = `${operands.slice(0, 8).join(' ').slice(0, 400)} `
    const asksForHelp = args.includes('-h') || operands[0] === 'help' || operands.at(-1) === 'help'
    return (
      !asksForHelp &&
      !has('generate-cli-skeleton preview-only') &&
      deletions.some((deletion) =>
        Array.isArray(deletion) ? deletion[0].test(words) && has(deletion[1]) : deletion.test(words),
      )
    )
  }

/** For tools whose verb follows any number of nouns. After another verb, `delete` is only a name. */
const NOUNS_THEN_DELETE =
  /^(?:(?!(?:list|ls|show|get|describe|create|add|update|set|unset|read|view|search|find|ssh|logs?|cp|cat|(?<!^)deploy|execute|call|invoke|start|stop|restart|submit|publish|upload|download|config|configurations|alias|extension|components|help) )[\w-]+ ){1,5}(?:delete|delete-batch|destroy|purge|terminate|rm) /

const docker = tool(
  DOCKER_VALUED,
  /^(?:rm|rmi) /,
  /^(?:container|image|volume|network|system|builder|buildx|compose|stack|service|pod|secret) (?:rm|remove|prune|reset) /,
  [/^(?:compose )?down /, 'v volumes rmi'],
)

const terraform: Rule = ({ args }) => {
  const [command, action] = args.filter((word) => !word.startsWith('-') && !/^(?:run-all|run)$/.test(word))
  if (args.includes('-h')) return false
  if (command === 'apply') return args.some((word) => /^--?destroy(?:=true)?$/.test(word))
  return command === 'destroy' || /^(?:state rm|workspace delete)$/.test(`${command} ${action}`)
}

const forge: Rule = (call) => {
  const { operands, values } = readOptions(call.args, { valued: 'X method R repo H header f F' })
  const deletesByApi = operands[0] === 'api' && values('X method').some((method) => /^delete$/i.test(method))
  // Most DELETE requests only undo something small, such as a label or a star.
  const isWhole =
    /^\/?(?:repos\/[^/]+\/[^/]+|projects\/[^/]+)(?:\/(?:releases|git\/refs|repository\/branches)\/.*)?$/
  if (deletesByApi) return isWhole.test(operands[1] ?? '')
  return tool(
    'R repo',
    /^(?:repo|project|release|gist|issue|secret|variable|codespace|ssh-key|gpg-key) (?:delete|delete-asset|remove) /,
  )(call)
}

const rclone = tool('config', /^(?:delete|deletefile|purge) /, /^sync /)

export const SERVICE_RULES = byName<Rule>({
  'docker podman nerdctl docker-compose podman-compose': docker,
  'kubectl oc': tool(KUBECTL_VALUED, /^delete /),
  helm: tool(KUBECTL_VALUED, /^(?:uninstall|delete|del|un) /),
  'kind minikube eksctl helmfile skaffold': tool('p profile f file e', /^(?:delete|destroy) /),
  'terraform tofu terragrunt': terraform,
  pulumi: tool('C cwd s stack', /^(?:destroy|down|stack rm|state delete) /),
  'cdk cdktf vagrant': tool('profile a app c context', /^destroy /),
  'serverless sls sam sst': tool('s stage', /^(?:remove|delete) /),
  aws: tool(
    'profile region endpoint-url output query color ca-bundle cli-read-timeout cli-connect-timeout',
    /^s3 (?:rm|rb) /,
    [/^s3 sync /, 'delete'],
    /^[\w-]+ (?:(?:batch-|admin-|force-)?delete(?!-(?:message|tags))|terminate|purge|schedule-key-deletion)[ -]/,
  ),
  gcloud: tool('project account configuration region zone format verbosity', NOUNS_THEN_DELETE, [
    /^storage rsync /,
    'delete-unmatched-destination-objects',
  ]),
  'az doctl hcloud oci scw linode-cli openstack k3d': tool(
    'subscription g resource-group n name o output query context',
    NOUNS_THEN_DELETE,
  ),
  gsutil: (call) => !call.args.includes('-n') && tool('o u i', /^(?:rm|rb) /, [/^rsync /, 'd'])(call),
  'bq s3cmd azcopy': tool('project_id location c', /^(?:rm|rb|del|remove) /),
  rclone: (call) => !call.args.includes('-n') && rclone(call),
  'fly flyctl': tool('a app', /^(?:(?:apps?|volumes?|vol|machines?) )?(?:destroy|delete) /),
  heroku: tool('a app', /^(?:(?:apps:|addons:)?destroy|pg:reset) /),
  vercel: tool('t token S scope', /^(?:projects? )?(?:rm|remove) /),
  'netlify firebase': tool('P project', /^(?:sites:delete|(?:firestore|functions):delete|database:remove) /),
  wrangler: tool(
    'c config e env',
    /^(?:(?:d1|r2 bucket|r2 object|kv[ :]namespace|pages project|queues) )?delete /,
  ),
  supabase: tool('workdir', /^(?:db reset|projects delete) /),
  prisma: tool('schema', /^migrate reset /, [/^db push /, 'force-reset']),
  'rails rake': tool('', /^db:(?:drop|reset|purge)[ :]/),
  'gh glab': forge,
  wsl: ({ args }) => args[0] === '--unregister',
})
