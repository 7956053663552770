const LIMIT = 256

/** Forgets its oldest entry when full, so that no log can make a decoder grow. */
export class RecentMap<Value> extends Map<string, Value> {
  override set(key: string, value: Value): this {
    if (this.size >= LIMIT && !this.has(key)) this.delete(this.keys().next().value ?? '')
    return super.set(key, value)
  }
}
