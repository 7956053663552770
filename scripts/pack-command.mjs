import { cp, writeFile } from 'node:fs/promises'
import { join } from 'node:path'

/**
 * Puts the `beckon` command among the packaged app's resources, where the user's own Node can read it:
 * the app's fuses keep it from acting as Node. It is a second copy because files unpacked from the
 * archive escape its integrity check.
 * @param {import('electron-builder').AfterPackContext} context
 */
export async function afterPack({ packager, appOutDir }) {
  const folder = join(packager.getResourcesDir(appOutDir), 'command')
  await cp(join(packager.projectDir, 'dist'), folder, { recursive: true })
  await writeFile(join(folder, 'package.json'), '{ "type": "module" }\n')
}
