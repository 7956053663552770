export function keepRecent<Item>(items: Item[], item: Item, limit: number): void {
  if (items.push(item) > limit) items.shift()
}

/** Sets a key as the newest, and drops the oldest beyond `limit`. */
export function setRecent<Key, Value>(map: Map<Key, Value>, key: Key, value: Value, limit: number): void {
  map.delete(key)
  map.set(key, value)
  if (map.size > limit) map.delete(map.keys().next().value as Key)
}

/** By nearest rank, so it is the largest of up to 99 samples. */
export function p99(samples: readonly number[]): number {
  return new Float64Array(samples).sort()[Math.ceil(samples.length * 0.99) - 1] ?? 0
}
