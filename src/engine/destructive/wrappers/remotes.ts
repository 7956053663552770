import { byName, callOf, type Scope, type Wrapper } from '../call.ts'
import { readOptions } from '../options.ts'
import { movedTo } from '../paths.ts'
import { DOCKER_VALUED, KUBECTL_VALUED } from '../rules/services.ts'
import { shellScript } from './scripts.ts'

/** Another machine or a container, where the session's folders and variables mean nothing. */
const elsewhere = (cwd?: string): Scope => movedTo({ variables: new Map() }, cwd)

const SSH = { valued: 'B b c D E e F I i J L l m O o P p Q R S W w', leading: true }

const ssh: Wrapper = ({ args, input }) => {
  // Options may follow the host too.
  const { operands } = readOptions(readOptions(args, SSH).operands.slice(1), SSH)
  return [shellScript(operands.length > 0 ? operands : ['sh'], elsewhere(), input)]
}

const CONTAINER_VALUED =
  'e env env-file u user w workdir v volume volumes-from mount name network net p publish entrypoint platform l label h hostname m memory cpus gpus add-host cap-add cap-drop device restart pull tmpfs security-opt shm-size link index'

const docker: Wrapper = ({ name, args, input, scope }) => {
  const [action = '', ...rest] = readOptions(args, { valued: DOCKER_VALUED, leading: true }).operands
  if (action === 'compose' || action === 'container') return [callOf([name, ...rest], scope, input)]
  if (action !== 'exec' && action !== 'run') return []
  const { operands, values } = readOptions(rest, { valued: CONTAINER_VALUED, leading: true })
  return [callOf([...values('entrypoint'), ...operands.slice(1)], elsewhere(values('w workdir')[0]), input)]
}

const kubectl: Wrapper = ({ args, input }) => {
  const { operands, afterDashes } = readOptions(args, { valued: KUBECTL_VALUED })
  const words = afterDashes.length > 0 ? afterDashes : args.slice(args.indexOf(operands[1] ?? '') + 1)
  return /^(?:exec|run|debug|rsh)$/.test(operands[0] ?? '') ? [callOf(words, elsewhere(), input)] : []
}

const wsl: Wrapper = ({ args, input }) => {
  const { operands, values, has } = readOptions(args, {
    valued: 'd distribution u user cd shell-type',
    leading: true,
  })
  const scope = elsewhere(values('cd')[0])
  return [
    has('e exec') || operands.length > 1
      ? callOf(operands, scope, input)
      : shellScript(operands, scope, input),
  ]
}

/** A tool whose `subcommand` runs the script that one of `options` holds, or that follows `--`. */
const remoteShell =
  (subcommand: string, options: string): Wrapper =>
  ({ args, input }) => {
    const { operands, values, afterDashes } = readOptions(args, { valued: options })
    return operands.slice(0, 3).includes(subcommand)
      ? [shellScript([...values(options), ...afterDashes], elsewhere(), input)]
      : []
  }

export const REMOTE_WRAPPERS = byName<Wrapper>({
  'ssh autossh': ssh,
  sshpass: ({ args, input, scope }) => [
    callOf(readOptions(args, { valued: 'p f d P', leading: true }).operands, scope, input),
  ],
  'docker podman nerdctl docker-compose podman-compose': docker,
  'kubectl oc': kubectl,
  wsl,
  'gcloud vagrant': remoteShell('ssh', 'c command'),
  'fly flyctl': remoteShell('ssh', 'C command'),
  heroku: ({ args }) => {
    const [command, ...words] = readOptions(args, { valued: 'a app r remote s size' }).operands
    return command === 'run' ? [shellScript(words, elsewhere())] : []
  },
  'lxc incus multipass': remoteShell('exec', 'command'),
  adb: ({ args }) =>
    args.includes('shell') ? [shellScript(args.slice(args.indexOf('shell') + 1), elsewhere())] : [],
})
