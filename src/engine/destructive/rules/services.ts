import { byName, type Rule } from '../call.ts'
import { readOptions } from '../options.ts'
import { deletesAtAddress } from './http.ts'
import { subcommandRules, subcommands } from './subcommands.ts'

export const DOCKER_VALUED =
  'H host c context config l log-level f file p project-name project-directory profile env-file'
export const KUBECTL_VALUED =
  'n namespace context kube-context cluster user kubeconfig s server token as as-group request-timeout v c container'

const NOUNS_THEN_DELETE = '... delete|delete-batch|bulk-delete|destroy|purge|terminate|rm'

const docker = subcommands(
  [
    'rm|rmi',
    'container|image|volume|network|system|compose|stack|service|pod|secret|machine rm|remove|prune|reset',
    'down -v|--volumes|--rmi',
    'compose down -v|--volumes|--rmi',
  ],
  DOCKER_VALUED,
)

const terraform: Rule = ({ args }) => {
  const [command, action] = args.filter((word) => !word.startsWith('-') && !/^(?:run-all|run)$/.test(word))
  if (args.includes('-h')) return false
  if (command === 'apply') return args.some((word) => /^--?(?:destroy(?:=true)?|replace(?:=.+)?)$/.test(word))
  return command === 'destroy' || /^(?:state rm|workspace delete)$/.test(`${command} ${action}`)
}

const awsDeletes = subcommands(
  [
    's3 rm|rb',
    's3 sync --delete',
    '* delete|delete-*|*-delete-*|terminate-*|purge-*|schedule-key-deletion !--generate-cli-skeleton',
  ],
  'profile region endpoint-url output query color ca-bundle cli-read-timeout cli-connect-timeout',
)

/** Deleting a message is how a queue's reader acknowledges it. */
const aws: Rule = (call) =>
  !call.args.some((word) => /^delete-(?:message|tags)/.test(word)) && awsDeletes(call)

const forgeDeletes = subcommands([
  'repo|project|release|gist|issue|secret|variable|codespace|ssh-key|gpg-key delete|delete-asset|remove',
  'repo sync --force',
])

const forge: Rule = (call) => {
  const { operands, values } = readOptions(call.args, { valued: 'X method R repo H header f F' })
  const deletesByApi = operands[0] === 'api' && values('X method').some((method) => /^delete$/i.test(method))
  return deletesByApi ? deletesAtAddress(operands[1] ?? '') : forgeDeletes(call)
}

/** The deletes of container, cluster, cloud and forge tools. */
export const SERVICE_RULES = byName<Rule>({
  'docker podman nerdctl docker-compose podman-compose': docker,
  'kubectl oc k': subcommands(['delete|delete-project', 'replace --force', 'apply --prune'], KUBECTL_VALUED),
  helm: subcommands(['uninstall|delete|del|un'], KUBECTL_VALUED),
  'terraform tofu terragrunt': terraform,
  'aws awslocal': aws,
  gcloud: subcommands(
    [NOUNS_THEN_DELETE, 'storage rsync --delete-unmatched-destination-objects'],
    'project account configuration region zone format verbosity',
  ),
  'az doctl hcloud oci scw linode-cli openstack k3d vultr-cli civo ibmcloud': subcommands(
    [NOUNS_THEN_DELETE, 'rest --method|-m delete'],
    'subscription g resource-group n name o output query context',
  ),
  'gh glab': forge,
  ...subcommandRules({
    'kind minikube eksctl kops helmfile skaffold colima limactl multipass lxc incus': ['delete|destroy'],
    kubeadm: ['reset'],
    argocd: ['app|proj|appset delete'],
    flux: ['delete|uninstall'],
    nomad: ['job stop -purge', 'volume|namespace delete', 'var purge'],
    virsh: ['vol-delete|vol-wipe|pool-delete', 'undefine --remove-all-storage'],
    pulumi: ['destroy|down !--preview-only', 'stack rm', 'state delete'],
    'cdk cdktf vagrant': ['destroy'],
    'serverless sls sam sst': ['remove|delete'],
    azd: ['down'],
    gsutil: ['rm|rb', 'rsync -d|-rd|-dr !-n'],
    'bq s3cmd s5cmd azcopy': ['rm|rb|del|remove|truncate'],
    'mc mcli': ['rm|rb', 'mirror --remove'],
    rclone: ['delete|deletefile|purge|sync !-n'],
    wsl: ['--unregister'],
  }),
})
