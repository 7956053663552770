export function keepRecent<Item>(items: Item[], item: Item, limit: number): void {
  if (items.push(item) > limit) items.shift()
}

/** Sets a key as the newest. Past `limit` the oldest go a quarter at a time, as finding one walks over all that went before. */
export function setRecent<Key, Value>(map: Map<Key, Value>, key: Key, value: Value, limit: number): void {
  map.delete(key)
  map.set(key, value)
  if (map.size <= limit) return
  for (const oldest of map.keys()) {
    map.delete(oldest)
    if (map.size <= limit * 0.75) break
  }
}

/** By nearest rank, so it is the largest of up to 99 samples. */
export function p99(samples: readonly number[]): number {
  return new Float64Array(samples).sort()[Math.ceil(samples.length * 0.99) - 1] ?? 0
}
