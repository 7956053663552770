import { belongsTo, callBus, readProperty, stringsIn } from './bus.ts'
import { eventually } from './until.ts'

const WATCHER = 'org.kde.StatusNotifierWatcher'
const ITEM = 'org.kde.StatusNotifierItem'

const COLOURS = { green: '22c55e', amber: 'f59e0b', blue: '3b82f6', red: 'f43f5e', grey: '84888f' }

/** How many pixels of an ARGB image have each of the dot's colours. */
function countColours(argb) {
  return Object.entries(COLOURS).map(([name, hex]) => {
    const wanted = Buffer.from(hex, 'hex')
    let count = 0
    for (let at = 0; at < argb.length; at += 4) {
      if (argb[at] > 128 && wanted.every((level, i) => Math.abs(level - argb[at + 1 + i]) < 12)) count++
    }
    return { name, count }
  })
}

/** The tray icons of a process and its descendants, as the panel knows them. */
export async function trayItems(pid, env) {
  const list = await readProperty(
    env,
    WATCHER,
    '/StatusNotifierWatcher',
    WATCHER,
    'RegisteredStatusNotifierItems',
  )
  const items = stringsIn(list).map((address) => {
    const [, name, path = '/StatusNotifierItem'] = /^([^@/]+)@?(\/.*)?$/.exec(address)
    return { name, path }
  })
  const ours = await Promise.all(items.map(({ name }) => belongsTo(env, name, pid)))
  return items.filter((_, i) => ours[i])
}

/** Beckon's dot, seen and used from outside as a panel does. */
export function trayOf(pid, env) {
  async function item() {
    const [first] = await trayItems(pid, env)
    if (!first) throw new Error('The panel has no icon of Beckon')
    return first
  }
  async function property(key) {
    const { name, path } = await item()
    return readProperty(env, name, path, ITEM, key)
  }
  async function callMenu(method, ...args) {
    const [, path] = /object path "(.*)"/.exec(await property('Menu'))
    return callBus(env, (await item()).name, path, `com.canonical.dbusmenu.${method}`, ...args)
  }
  async function entries() {
    const layout = await callMenu('GetLayout', 'int32:0', 'int32:-1', 'array:string:label')
    const labelled = /int32 (\d+)\s+array \[\s+dict entry\(\s+string "label"\s+variant\s+string "(.*)"$/gm
    // A panel hides a lone underscore, and shows one for two.
    return [...layout.matchAll(labelled)].map(([, id, label]) => ({
      id,
      label: label.replace(/_(_?)/g, '$1'),
    }))
  }
  async function colours() {
    const [, hex] = /array of bytes \[([^\]]*)\]/.exec(await property('IconPixmap'))
    const counts = countColours(Buffer.from(hex.replace(/\s/g, ''), 'hex'))
    return counts.filter(({ count }) => count > 10).toSorted((a, b) => b.count - a.count)
  }
  return {
    colour: async () => (await colours())[0]?.name,
    /** Whether a coloured dot has the grey mark of a problem. */
    isMarked: async () => (await colours())[1]?.name === 'grey',
    /** The pixels, to tell two icons of one colour apart. */
    image: async () => (await property('IconPixmap')).replace(/^method return.*/, ''),
    tooltip: async () => stringsIn(await property('ToolTip')).join(''),
    menu: async () => (await eventually(entries)).map(({ label }) => label),
    async choose(pattern) {
      const entry = (await eventually(entries)).find(({ label }) => label.match(pattern))
      if (!entry) throw new Error(`The menu has no ${pattern}`)
      await callMenu('Event', `int32:${entry.id}`, 'string:clicked', 'variant:int32:0', 'uint32:0')
    },
    async click() {
      const { name, path } = await eventually(item)
      await callBus(env, name, path, `${ITEM}.Activate`, 'int32:0', 'int32:0')
    },
  }
}
