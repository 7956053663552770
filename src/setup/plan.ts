import { BOM, isLink, readUserFile, withoutBom } from '../store/user-file.ts'
import type { Launch, SettingsFile } from './agent-setup.ts'
import { backupOf } from './disk.ts'

/** Undefined stands for no file. */
export interface Change {
  before: string | undefined
  after: string | undefined
  /** Beckon's entries alone, and the paths that an earlier setup wrote. The rest is the user's. */
  ownText: string
}

/** What an editor takes: no BOM, and never nothing at all. */
export const contentOf = (file: SettingsFile, text = ''): string =>
  text.trim() ? withoutBom(text) : file.blank

function edit(
  file: SettingsFile,
  text: string | undefined,
  change: (content: string) => string,
): string | undefined {
  const content = contentOf(file, text)
  const changed = change(content)
  if (changed === content) return text
  return text?.startsWith(BOM) ? BOM + changed : changed
}

/**
 * The backup, if the file has gained nothing since but Beckon. Taking Beckon out cannot bring back by itself
 * an empty list that it filled, or a last line that had no line break.
 */
function textBeforeSetup(file: SettingsFile, removed: string, launch: Launch): string | undefined {
  try {
    const backup = readUserFile(backupOf(file.path))
    if (backup === undefined || file.registered(contentOf(file, backup)).length > 0) return undefined
    return file.remove(file.add(contentOf(file, backup), launch)) === contentOf(file, removed)
      ? backup
      : undefined
  } catch {
    return undefined
  }
}

function withoutBeckon(file: SettingsFile, before: string | undefined, launch: Launch): string | undefined {
  const removed = edit(file, before, file.remove)
  if (removed === before || removed === undefined) return before
  const holdsNothing = removed.trim() === file.blank.trim() && !isLink(file.path)
  return textBeforeSetup(file, removed, launch) ?? (holdsNothing ? undefined : removed)
}

function ownTextOf(file: SettingsFile, before: string | undefined, launch: Launch): string {
  const earlierPaths = file.registered(contentOf(file, before)).flat()
  const earlierText = earlierPaths.map((path) => `${path} ${JSON.stringify(path)}`).join(' ')
  try {
    return `${file.add(file.blank, launch)} ${earlierText}`
  } catch {
    // What would stop Beckon from being added must not stop its removal.
    return earlierText
  }
}

/** Joins the parts that an agent keeps in one file, so that the file gets one diff, one write and one backup. */
export function joinByPath(files: readonly SettingsFile[]): SettingsFile[] {
  const byPath = new Map<string, SettingsFile>()
  for (const file of files) {
    const first = byPath.get(file.path)
    byPath.set(file.path, first ? joined(first, file) : file)
  }
  return [...byPath.values()]
}

const joined = (first: SettingsFile, second: SettingsFile): SettingsFile => ({
  ...second,
  add: (text, launch) => second.add(first.add(text, launch), launch),
  remove: (text) => first.remove(second.remove(text)),
  registered: (text) => [...first.registered(text), ...second.registered(text)],
})

/** Undefined where there is nothing to change. Throws for a file that must be left alone. */
export function planChange(file: SettingsFile, launch: Launch, remove: boolean): Change | undefined {
  const before = readUserFile(file.path)
  const after =
    remove || file.unsupported
      ? withoutBeckon(file, before, launch)
      : edit(file, before, (content) => file.add(content, launch))
  // Whatever went wrong in an edit, the agent must never be handed a file that does not parse.
  file.registered(contentOf(file, after))
  if (after === before) return undefined
  return { before, after, ownText: ownTextOf(file, before, launch) }
}
