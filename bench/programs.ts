import { type ChildProcess, spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync, readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { createInterface } from 'node:readline'

export const CLI = resolve('dist/cli.js')
const PATIENCE_MS = 150_000

export type Env = NodeJS.ProcessEnv

/** A program that goes on running, with its output line by line. */
export class Running {
  readonly #child: ChildProcess
  readonly #listeners = new Set<(line: string) => void>()

  constructor(command: string, args: readonly string[], env: Env) {
    const child = spawn(command, args, { env, stdio: ['pipe', 'pipe', 'ignore'] })
    createInterface(child.stdout).on('line', (line) => {
      for (const listener of this.#listeners) listener(line)
    })
    this.#child = child
  }

  get pid(): number {
    return this.#child.pid ?? 0
  }

  /** The next line that matches, from now on. */
  line(pattern: RegExp): Promise<string> {
    return new Promise((found, fail) => {
      const timer = setTimeout(
        () => fail(new Error(`${this.#child.spawnfile} never printed ${pattern}`)),
        PATIENCE_MS,
      )
      const listener = (line: string) => {
        if (!pattern.test(line)) return
        clearTimeout(timer)
        this.#listeners.delete(listener)
        found(line)
      }
      this.#listeners.add(listener)
    })
  }

  async stop(): Promise<void> {
    if (this.#child.kill()) await once(this.#child, 'exit')
  }
}

/** Runs Node to its end, and returns what it printed on standard error. */
export async function runNode(args: readonly string[], env: Env): Promise<string> {
  const child = spawn(process.execPath, args, { env, stdio: ['ignore', 'pipe', 'pipe'] })
  let errors = ''
  child.stdout.resume()
  child.stderr.on('data', (text) => {
    errors += text
  })
  const [code] = await once(child, 'close')
  if (code !== 0) throw new Error(`node ${args.join(' ')} failed: ${errors}`)
  return errors
}

function readProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, 'utf8')
  } catch {
    // The thread or descriptor has gone since it was listed.
    return ''
  }
}

const threadsOf = (pid: number): string[] => readdirSync(`/proc/${pid}/task`).map((id) => `${pid}/task/${id}`)

function familyOf(pid: number): number[] {
  const children = threadsOf(pid).flatMap((thread) =>
    readProc(`${thread}/children`).split(' ').filter(Boolean),
  )
  return [pid, ...children.map(Number).flatMap(familyOf)]
}

const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0)

/** Of every thread of a process and its descendants. The scheduler's count is exact, where ticks are sampled. */
export const cpuMs = (pid: number): number =>
  sum(
    familyOf(pid)
      .flatMap(threadsOf)
      .map((thread) => Number.parseInt(readProc(`${thread}/schedstat`) || '0', 10)),
  ) / 1e6

export const pssBytes = (pid: number): number =>
  1024 *
  sum(familyOf(pid).map((each) => Number(/^Pss:\s+(\d+)/m.exec(readProc(`${each}/smaps_rollup`))?.[1] ?? 0)))

export function handlesOf(pid: number): { descriptors: number; watches: number } {
  const infos = readdirSync(`/proc/${pid}/fdinfo`).map((descriptor) =>
    readProc(`${pid}/fdinfo/${descriptor}`),
  )
  return {
    descriptors: infos.length,
    watches: sum(infos.map((info) => info.split('inotify wd:').length - 1)),
  }
}

export const startTicksOf = (pid: number): string =>
  readProc(`${pid}/stat`).split(') ').at(-1)?.split(' ')[19] ?? ''
