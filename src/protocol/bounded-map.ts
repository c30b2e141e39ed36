/** A map that forgets its oldest entries, for caches that strangers can fill. */
export class BoundedMap<Key, Value> {
  readonly #capacity: number;
  #recent = new Map<Key, Value>();
  #older = new Map<Key, Value>();

  /** Keeps at least the latest `capacity` entries and at most twice as many. */
  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  get(key: Key): Value | undefined {
    return this.#recent.get(key) ?? this.#older.get(key);
  }

  set(key: Key, value: Value): Value {
    if (this.#recent.size >= this.#capacity) {
      this.#older = this.#recent;
      this.#recent = new Map();
    }
    this.#recent.set(key, value);
    return value;
  }

  /** The stored value, made and stored first if there is none. */
  ensure(key: Key, make: () => Value): Value {
    return this.get(key) ?? this.set(key, make());
  }
}
