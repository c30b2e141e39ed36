import { eq, sql } from "drizzle-orm";
import { type DrizzleSqliteDODatabase, drizzle } from "drizzle-orm/durable-sqlite";
import { migrate } from "drizzle-orm/durable-sqlite/migrator";
import { Batches } from "./batches.ts";
import { logFault } from "./log.ts";
import { type Reading, RowMeter, SAVE_EVERY_ROWS } from "./row-meter.ts";
import { settings } from "./schema.ts";
import { placeholders } from "./statements.ts";

export type Database = DrizzleSqliteDODatabase;
export type Migrations = Parameters<typeof migrate>[1];

const ROWS_WRITTEN = "rows_written";

/** An object's database and clock. Every change goes through `commit`. */
export class Store {
  readonly db: Database;
  readonly meter = new RowMeter();
  readonly #storage: DurableObjectStorage;
  readonly #read;
  readonly #write;
  readonly #batches = new Batches();
  #effects: (() => void)[] = [];
  #undos: (() => void)[] = [];
  #paused: { held: (() => void)[]; timer: ReturnType<typeof setTimeout> } | undefined;

  constructor(storage: DurableObjectStorage) {
    this.#storage = storage;
    this.db = drizzle(this.meter.watch(storage));
    this.#read = this.db
      .select({ value: settings.value })
      .from(settings)
      .where(eq(settings.key, sql.placeholder("key")))
      .prepare();
    this.#write = this.db
      .insert(settings)
      .values(placeholders(settings))
      .onConflictDoUpdate({ target: settings.key, set: { value: sql`excluded.value` } })
      .prepare();
  }

  now(): number {
    return Date.now();
  }

  size(): number {
    return this.#storage.sql.databaseSize;
  }

  async migrate(migrations: Migrations): Promise<void> {
    await migrate(this.db, migrations);
    this.meter.load(this.read<Reading>(ROWS_WRITTEN));
  }

  /**
   * Runs `work` in a transaction of its own. Commits that queue up together share one disk sync, and
   * the platform lets no answer or request leave the object before that sync is done.
   */
  commit<Value>(work: () => Value, despitePause = false): Promise<Value> {
    return new Promise((resolve, reject) => {
      const run = () => {
        if (this.#paused && !despitePause) return void this.#paused.held.push(run);
        try {
          resolve(this.#transact(work));
        } catch (error) {
          reject(error);
        }
      };
      this.#batches.add(run);
    });
  }

  /** Inside a commit: later commits wait until `resume`, or for `mostMs`. */
  pause(mostMs: number): void {
    this.#paused ??= { held: [], timer: setTimeout(() => this.resume(), mostMs) };
  }

  resume(): void {
    const paused = this.#paused;
    if (!paused) return;
    clearTimeout(paused.timer);
    this.#paused = undefined;
    for (const run of paused.held) this.#batches.add(run);
  }

  /** Inside a commit: runs once the transaction has succeeded. */
  afterCommit(effect: () => void): void {
    this.#effects.push(effect);
  }

  /** Inside a commit: puts memory back in step with the database if the transaction fails. */
  onRollback(undo: () => void): void {
    this.#undos.push(undo);
  }

  read<Value>(key: string): Value | undefined {
    return this.#read.get({ key })?.value as Value | undefined;
  }

  write(key: string, value: unknown): void {
    this.#write.run({ key, value });
  }

  /** The count is saved only with work that writes anyway. */
  #metered<Value>(work: () => Value): Value {
    const before = this.meter.unsaved;
    const value = work();
    if (this.meter.unsaved > Math.max(before, SAVE_EVERY_ROWS)) this.write(ROWS_WRITTEN, this.meter.take());
    return value;
  }

  #transact<Value>(work: () => Value): Value {
    this.#effects = [];
    this.#undos = [];
    let value: Value;
    try {
      value = this.#storage.transactionSync(() => this.#metered(work));
    } catch (error) {
      for (const undo of this.#undos.reverse()) undo();
      throw error;
    }
    for (const effect of this.#effects) {
      try {
        effect();
      } catch (error) {
        logFault("effect_failed", error);
      }
    }
    return value;
  }
}

/** A value derived from the database, loaded on first use. */
export class Cached<Value> {
  readonly #store: Store;
  readonly #load: () => Value;
  #value: Value | undefined;

  constructor(store: Store, load: () => Value) {
    this.#store = store;
    this.#load = load;
  }

  get(): Value {
    if (this.#value === undefined) {
      // A load in the middle of a commit sees changes that may yet be undone.
      this.#store.onRollback(this.#forget);
      this.#value = this.#load();
    }
    return this.#value;
  }

  /** The value, to be changed in step with the current commit. It is loaded afresh if that fails. */
  edit(): Value {
    this.#store.onRollback(this.#forget);
    return this.get();
  }

  /** The current commit has changed what the value derives from. */
  invalidate(): void {
    this.#store.onRollback(this.#forget);
    this.#forget();
  }

  readonly #forget = (): void => {
    this.#value = undefined;
  };
}
