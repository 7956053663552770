/** Reads git's own files (see gitrepository-layout). Running git could run a repository's hooks or helpers. */
import { existsSync, type Stats, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, dirname, isAbsolute, join, resolve } from 'node:path'
import { answersAtOnce } from './mounts.ts'
import { readSmallFile } from './small-file.ts'

export interface Repository {
  /** The main working tree, which all its worktrees share as their project. */
  folder: string
  /** The HEAD file of the working tree that was asked about. */
  headFile: string
}

export interface Head {
  /** Absent while no branch is checked out. */
  branch?: string
  switchedAt: number
}

function statIfQuick(path: string): Stats | undefined {
  try {
    return answersAtOnce(path) ? statSync(path) : undefined
  } catch {
    return undefined
  }
}

const readIfQuick = (path: string): string => (answersAtOnce(path) ? readSmallFile(path).trim() : '')

/** In a worktree or a submodule, `.git` is a file that names the real folder. */
function linkedRepository(tree: string): Repository | undefined {
  const link = /^gitdir: (.+)/.exec(readIfQuick(join(tree, '.git')))?.[1]
  if (!link) return undefined
  const gitFolder = resolve(tree, link)
  const headFile = join(gitFolder, 'HEAD')
  const commonLink = readIfQuick(join(gitFolder, 'commondir'))
  if (!commonLink) return { folder: tree, headFile }
  const common = resolve(gitFolder, commonLink)
  // A hidden folder such as `shop/.git` is inside its project, while a bare `shop.git` is the project.
  return { folder: basename(common).startsWith('.') ? dirname(common) : common, headFile }
}

/** A repository in the home folder holds settings, and is not the project of every folder below it. */
export function findRepository(folder: string): Repository | undefined {
  if (!isAbsolute(folder) || !answersAtOnce(join(folder, '.git')) || !existsSync(folder)) return undefined
  for (let tree = folder; tree !== homedir() && tree !== dirname(tree); tree = dirname(tree)) {
    if (statIfQuick(join(tree, '.git'))?.isFile()) return linkedRepository(tree)
    const headFile = join(tree, '.git', 'HEAD')
    if (statIfQuick(headFile)) return { folder: tree, headFile }
  }
  return undefined
}

export function readHead({ headFile }: Repository): Head | undefined {
  const stats = statIfQuick(headFile)
  // With the reftable format, HEAD holds the placeholder `.invalid`. No real branch starts with a dot.
  const branch = /^ref: refs\/heads\/([^.].*)/.exec(stats ? readSmallFile(headFile) : '')?.[1]
  return stats && { branch, switchedAt: stats.mtimeMs }
}
