import { execFileSync } from 'node:child_process'
import { mkdirSync } from 'node:fs'

const IDENTITY = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com']

export const git = (cwd, ...args) => execFileSync('git', [...IDENTITY, ...args], { cwd, stdio: 'pipe' })

/** A real repository on `main`, with one commit. */
export function createRepository(folder) {
  mkdirSync(folder, { recursive: true })
  git(folder, 'init', '--initial-branch=main')
  git(folder, 'commit', '--allow-empty', '--message=Start')
  return folder
}

export function addWorktree(repository, folder, branch) {
  git(repository, 'worktree', 'add', '-b', branch, folder)
  return folder
}
