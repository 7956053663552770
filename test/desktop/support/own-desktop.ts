import { existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { scratchFolder } from '../../support/scratch.ts'
import { ownerOf } from './bus.ts'
import { background, output } from './processes.ts'
import { until } from './until.ts'

const PROGRAMS = [
  'Xvfb',
  'dbus-daemon',
  'openbox',
  'dunst',
  'dunstctl',
  'xfce4-panel',
  'xdotool',
  'xterm',
  'tmux',
]
const XFCONF_SERVICE = '/usr/share/dbus-1/services/org.xfce.Xfconf.service'

const PANEL = `<channel name="xfce4-panel" version="1.0">
  <property name="configver" type="int" value="2"/>
  <property name="panels" type="array">
    <value type="int" value="1"/>
    <property name="panel-1" type="empty">
      <property name="plugin-ids" type="array"><value type="int" value="1"/></property>
    </property>
  </property>
  <property name="plugins" type="empty"><property name="plugin-1" type="string" value="systray"/></property>
</channel>`

/** It can start the panel's settings service and nothing else, so a daemon that is stopped stays so. */
const busConfig = (folder) => `<busconfig>
  <type>session</type>
  <listen>unix:dir=${folder}</listen>
  <servicedir>${folder}</servicedir>
  <policy context="default">
    <allow send_destination="*" eavesdrop="true"/><allow eavesdrop="true"/><allow own="*"/>
  </policy>
</busconfig>`

const isInstalled = (program) =>
  process.env.PATH.split(delimiter).some((folder) => existsSync(join(folder, program)))

async function firstLine(program, args, env) {
  const { printed } = background(program, args, env)
  await until(() => printed.stdout.includes('\n'))
  return printed.stdout.trim()
}

/**
 * A whole desktop for one test, which may then press keys, move the focus and stop the panel without
 * disturbing the contributor's. Outside CI the test is skipped where a program is missing.
 */
export async function ownDesktop({ skip }) {
  const missing = PROGRAMS.filter((program) => !isInstalled(program)).join(', ')
  if (missing && process.env.CI) throw new Error(`Install ${missing}`)
  skip(missing !== '', `needs ${missing}`)

  const home = scratchFolder()
  const channels = join(home, '.config/xfce4/xfconf/xfce-perchannel-xml')
  mkdirSync(channels, { recursive: true })
  writeFileSync(join(channels, 'xfce4-panel.xml'), PANEL)
  writeFileSync(join(home, 'bus.conf'), busConfig(home))
  symlinkSync(XFCONF_SERVICE, join(home, 'org.xfce.Xfconf.service'))

  const bare = { PATH: process.env.PATH, LANG: 'C.UTF-8', HOME: home, NO_AT_BRIDGE: '1' }
  const DISPLAY = `:${await firstLine('Xvfb', ['-displayfd', '1', '-noreset', '-nolisten', 'tcp'], bare)}`
  const busArguments = [`--config-file=${join(home, 'bus.conf')}`, '--print-address']
  const DBUS_SESSION_BUS_ADDRESS = await firstLine('dbus-daemon', busArguments, { ...bare, DISPLAY })
  const env = { ...bare, DISPLAY, DBUS_SESSION_BUS_ADDRESS }
  const run = async (program, ...args) => (await output(program, args, env)).trim()

  async function serve(name, program, ...args) {
    const server = background(program, args, env)
    await until(() => ownerOf(env, name))
    return async () => {
      await server.stop()
      await until(async () => !(await ownerOf(env, name)))
    }
  }

  background('openbox', [], env)
  await until(() => run('xdotool', 'get_num_desktops').catch(() => false))
  return {
    run,
    /** For `newUser`. */
    env: {
      DISPLAY,
      DBUS_SESSION_BUS_ADDRESS,
      WAYLAND_DISPLAY: undefined,
      XDG_SESSION_TYPE: 'x11',
      TMUX_TMPDIR: home,
    },
    /** Each resolves to a function that stops it. */
    startPanel: () => serve('org.kde.StatusNotifierWatcher', 'xfce4-panel', '--disable-wm-check'),
    startDaemon: () => serve('org.freedesktop.Notifications', 'dunst'),
  }
}
