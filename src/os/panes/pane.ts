import type { ProcessInfo } from '../processes.ts'

/** A pane of a multiplexer: a server that runs the programs, and whose clients show them in terminals. */
export interface Pane {
  /** The multiplexer's name, as people write it. */
  program: string
  tty?: string
  /** How the multiplexer's user would find the pane, such as `work:2.1`. */
  address(): Promise<string | undefined>
  /** The title that the program in the pane has set, where the multiplexer tells it. */
  title(): Promise<string | undefined>
  /** Selects the pane. Gives the pid of a client that now shows it, if one is known. */
  select(): Promise<number | undefined>
  /** The pids of the clients whose keys go to the pane. Undefined if they cannot be told. */
  viewers(): Promise<number[] | undefined>
}

export interface Multiplexer {
  isServer(process: ProcessInfo): boolean
  /** `chain` is a process and its ancestors below the server, nearest first. */
  findPane(
    server: ProcessInfo,
    chain: readonly ProcessInfo[],
    running: readonly ProcessInfo[],
  ): Promise<Pane | undefined>
}
