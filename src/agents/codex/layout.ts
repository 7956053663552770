import type { Layout } from '../../sessions/stores/files/layout.ts'

const DATE_PARTS = [/^\d{4}$/, /^\d{2}$/, /^\d{2}$/]
const ROLLOUT = /^(rollout-.+)\.jsonl(\.zst)?$/

/** `sessions/YYYY/MM/DD/rollout-<time>-<thread id>.jsonl`, which may be compressed once it is old. */
export const layout: Layout = {
  folder: 'sessions',
  classifyFolder: (parts) =>
    parts.every((part, depth) => DATE_PARTS[depth]?.test(part)) ? 'shared' : undefined,
  classifyFile(parts) {
    const [, name, compressed] = ROLLOUT.exec(parts.at(-1) ?? '') ?? []
    // A resume unpacks the rollout and appends to that, so the plain file is the newer of the two.
    return name === undefined ? undefined : { name, generation: compressed ? 0 : 1 }
  },
}
