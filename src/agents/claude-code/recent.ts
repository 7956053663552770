/** A map that forgets: it holds at least the last `size` keys that were set, and at most twice as many. */
export class Recent<Value> {
  #newer = new Map<string, Value>()
  #older = new Map<string, Value>()

  constructor(private readonly size: number) {}

  get(key: string): Value | undefined {
    return this.#newer.get(key) ?? this.#older.get(key)
  }

  set(key: string, value: Value): void {
    if (this.#newer.size >= this.size) {
      this.#older = this.#newer
      this.#newer = new Map()
    }
    this.#newer.set(key, value)
  }

  /** Returns the value and forgets it. */
  take(key: string): Value | undefined {
    const value = this.get(key)
    if (value !== undefined) {
      this.#newer.delete(key)
      this.#older.delete(key)
    }
    return value
  }

  /** Oldest first. */
  entries(): [string, Value][] {
    return [...new Map([...this.#older, ...this.#newer])]
  }

  clear(): void {
    if (this.#newer.size > 0) this.#newer.clear()
    if (this.#older.size > 0) this.#older.clear()
  }
}
