/** A map that no log can make grow without end. It keeps its newest `limit` entries, and at most a quarter more. */
export class RecentMap<Key, Value> extends Map<Key, Value> {
  readonly #limit: number

  constructor(limit: number) {
    super()
    this.#limit = limit
  }

  /** Makes `key` the newest entry. */
  override set(key: Key, value: Value): this {
    this.delete(key)
    super.set(key, value)
    if (this.size <= this.#limit * 1.25) return this
    // Entries go in batches, because finding the oldest walks over all that were deleted before it.
    for (const oldest of this.keys()) {
      if (this.size <= this.#limit) break
      this.delete(oldest)
    }
    return this
  }

  /** Returns the value and forgets it. */
  take(key: Key): Value | undefined {
    const value = this.get(key)
    this.delete(key)
    return value
  }
}
