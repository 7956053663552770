import { execFile } from 'node:child_process'
import { copyFile, mkdir, mkdtemp, readFile, rename, rm, stat, writeFile } from 'node:fs/promises'
import { basename, join, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { promisify } from 'node:util'
import { APP_ID, APP_NAME } from './identity.ts'

/** Runs one of the system's tools, and rejects if it fails. */
type Tool = (program: string, args: string[]) => Promise<unknown>

export interface BundleSource {
  /** The program inside the stock Electron.app. */
  electron: string
  /** The folder of Beckon's package.json. */
  appFolder: string
  version: string
}

const PLIST_VALUES = [
  ['CFBundleIdentifier', '-string', APP_ID],
  ['CFBundleName', '-string', APP_NAME],
  ['CFBundleDisplayName', '-string', APP_NAME],
  ['CFBundleIconFile', '-string', 'beckon.icns'],
  ['LSUIElement', '-bool', 'true'],
  ['NSAppleEventsUsageDescription', '-string', 'Beckon brings the terminal of a session to the front.'],
  // Without it, macOS 15 refuses connections to the local network and does not ask (Apple's TN3179).
  [
    'NSLocalNetworkUsageDescription',
    '-string',
    'Beckon connects to the machines and servers that you name in its settings.',
  ],
  // Banners slide away after a few seconds, and whoever needs them has walked away.
  ['NSUserNotificationAlertStyle', '-string', 'alert'],
]

const LSREGISTER =
  '/System/Library/Frameworks/CoreServices.framework/Frameworks/LaunchServices.framework/Support/lsregister'
const MANIFEST = 'Contents/Resources/app/package.json'

async function assemble(bundle: string, source: BundleSource, manifest: string, run: Tool): Promise<void> {
  // Extended attributes stay behind, because codesign refuses a bundle that has Finder's.
  await run('/usr/bin/ditto', ['--norsrc', '--noextattr', resolve(source.electron, '../../..'), bundle])
  for (const value of PLIST_VALUES) {
    await run('/usr/bin/plutil', ['-replace', ...value, join(bundle, 'Contents/Info.plist')])
  }
  const resources = join(bundle, 'Contents/Resources')
  await copyFile(join(source.appFolder, 'assets/icon.icns'), join(resources, 'beckon.icns'))
  // macOS starts the bundle with no arguments, from Spotlight or an old notification, so it must find Beckon itself.
  const entry = pathToFileURL(join(source.appFolder, 'dist/main.js'))
  await mkdir(join(resources, 'app'))
  await writeFile(join(resources, 'app/main.mjs'), `import ${JSON.stringify(entry)}\n`)
  await writeFile(join(bundle, MANIFEST), manifest)
  await run('/usr/bin/codesign', ['--force', '--deep', '--sign', '-', bundle])
}

/**
 * macOS shows notifications only from a signed bundle, which the stock Electron.app is not. This keeps
 * an ad-hoc-signed copy under Beckon's own id in `folder`, and gives the program inside it.
 */
export async function ownBundle(
  source: BundleSource,
  folder: string,
  run: Tool = promisify(execFile),
): Promise<string> {
  const bundle = join(folder, `${APP_NAME}.app`)
  const manifest = JSON.stringify({
    name: 'beckon',
    productName: APP_NAME,
    version: source.version,
    main: 'main.mjs',
    madeFrom: { ...source, changedAt: (await stat(source.electron)).ctimeMs, plist: PLIST_VALUES },
  })
  if (manifest !== (await readFile(join(bundle, MANIFEST), 'utf8').catch(() => undefined))) {
    await mkdir(folder, { recursive: true, mode: 0o700 })
    const staging = await mkdtemp(join(folder, 'bundle-'))
    try {
      const draft = join(staging, basename(bundle))
      await assemble(draft, source, manifest, run)
      await rm(bundle, { recursive: true, force: true })
      await rename(draft, bundle)
      // macOS refuses notifications from a bundle that it does not know, and this one never passes through the Finder.
      await run(LSREGISTER, ['-f', bundle]).catch(() => {})
    } finally {
      await rm(staging, { recursive: true, force: true })
    }
  }
  return join(bundle, 'Contents/MacOS', basename(source.electron))
}
