import { utcDay } from "../../src/protocol/time.ts";

/** Saving the count writes a row too, so it is rare. */
export const SAVE_EVERY_ROWS = 512;

export interface Reading {
  at: number;
  /** Written on the UTC day of `at`, up to then. */
  rows: number;
}

/** Counts the rows that an object writes each UTC day, as the platform's own cursors report them. */
export class RowMeter {
  #saved: Reading = { at: 0, rows: 0 };
  #unsaved = 0;
  #day = utcDay(Date.now());

  get savedAt(): number {
    return this.#saved.at;
  }

  /** The same storage, with each statement counted. */
  watch(storage: DurableObjectStorage): DurableObjectStorage {
    const { sql } = storage;
    const exec = (query: string, ...bindings: unknown[]) => {
      const cursor = sql.exec(query, ...bindings);
      this.add(cursor.rowsWritten);
      return cursor;
    };
    // These two are all that drizzle uses.
    return { sql: { exec }, transactionSync: storage.transactionSync.bind(storage) } as DurableObjectStorage;
  }

  load(saved: Reading | undefined): void {
    if (saved) this.#saved = saved;
  }

  add(rows: number): void {
    if (rows === 0) return;
    this.#turnDay();
    this.#unsaved += rows;
  }

  today(): number {
    this.#turnDay();
    return (utcDay(this.#saved.at) === this.#day ? this.#saved.rows : 0) + this.#unsaved;
  }

  get unsaved(): number {
    return this.#unsaved;
  }

  /** The reading to save. */
  take(): Reading {
    this.#saved = { rows: this.today(), at: Date.now() };
    this.#unsaved = 0;
    return this.#saved;
  }

  #turnDay(): void {
    const day = utcDay(Date.now());
    if (day > this.#day) [this.#day, this.#unsaved] = [day, 0];
  }
}
