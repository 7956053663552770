export function keepRecent<Item>(items: Item[], item: Item, limit: number): void {
  if (items.push(item) > limit) items.shift()
}

/** By nearest rank, so it is the largest of up to 99 samples. */
export function p99(samples: readonly number[]): number {
  return new Float64Array(samples).sort()[Math.ceil(samples.length * 0.99) - 1] ?? 0
}
