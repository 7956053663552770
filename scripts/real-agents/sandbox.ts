import { spawnSync } from 'node:child_process'
import { cpSync, realpathSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { DEMO } from './places.ts'

export interface Job {
  id: string
  scenario: string
  patienceMs: number
  isRecorded: boolean
}

const CHECKOUT = resolve(import.meta.dirname, '../..')
const NAMESPACES = ['--net', '--mount', '--uts', '--ipc', '--pid', '--fork', '--kill-child', '--mount-proc']

// The run's folder becomes /tmp, and the machine's homes and sockets are covered up.
const ENTER = `
  ip link set lo up
  hostname demo
  cd "$FOLDER/demo"
  mkdir tools node recordings home tmp shop-api
  mount --bind -o ro "$TOOLS" tools
  mount --rbind "$NODE_PREFIX" node
  [ -z "$RECORDINGS" ] || mount --bind "$RECORDINGS" recordings
  mount --rbind "$FOLDER" /tmp
  for private in /home /root /run; do mount -t tmpfs none $private; done
  cd ${DEMO}/shop-api
  env -i PATH=${DEMO}/node/bin:/usr/bin:/bin LANG=C.UTF-8 node ../beckon/scripts/real-agents/play.ts "$JOB"
  exit $?`

/**
 * Plays one scenario with an empty home, no inherited variable, and loopback as the only network.
 * Every process that it started ends with it. Returns whether it passed.
 */
export function playInSandbox(
  job: Job,
  places: { folder: string; tools: string; recordings?: string },
): boolean {
  for (const part of ['package.json', 'dist', 'scripts/real-agents']) {
    cpSync(join(CHECKOUT, part), join(places.folder, 'demo/beckon', part), { recursive: true })
  }
  const env = {
    PATH: '/usr/sbin:/usr/bin:/sbin:/bin',
    FOLDER: places.folder,
    TOOLS: places.tools,
    NODE_PREFIX: resolve(realpathSync(process.execPath), '../..'),
    RECORDINGS: places.recordings ?? '',
    JOB: JSON.stringify(job),
  }
  const asRoot = process.getuid?.() === 0 ? [] : ['--map-root-user']
  const args = [...asRoot, ...NAMESPACES, 'bash', '-euc', ENTER]
  const { status, error } = spawnSync('unshare', args, { env, stdio: ['ignore', 'inherit', 'inherit'] })
  if (error) throw error
  return status === 0
}
