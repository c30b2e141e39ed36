import { AsyncLocalStorage } from "node:async_hooks";
import type { Clock } from "./clock.ts";
import type { Sqlite } from "./sqlite.ts";
import type { Weather } from "./weather.ts";

/** The life whose code is running. The Worker and the clients have none. */
export const running = new AsyncLocalStorage<Life | undefined>();

const SYNC_MS = 2;

/**
 * One instance of an object, from waking to eviction. As on the platform, it sees its writes at once,
 * they reach the disk a little later, and nothing leaves it until they have.
 */
export class Life {
  alive = true;
  readonly #db: Sqlite;
  readonly #clock: Clock;
  readonly #weather: Weather;
  readonly #onSaved: () => void;
  readonly #mourners = new Set<(error: Error) => void>();
  /** What waits at the output gate; undefined while every write is on disk. */
  #gated: (() => void)[] | undefined;

  constructor(db: Sqlite, clock: Clock, weather: Weather, onSaved: () => void) {
    this.#db = db;
    this.#clock = clock;
    this.#weather = weather;
    this.#onSaved = onSaved;
  }

  /** Precedes each write. */
  writing(): void {
    if (this.#gated) return;
    this.#gated = [];
    this.#db.rows("BEGIN");
    this.#clock.after(SYNC_MS, () => this.#sync());
  }

  /** Resolves once the writes so far are on disk, and never if the object dies first. */
  outputGate(): Promise<void> {
    return new Promise((resolve) => {
      if (this.#gated) this.#gated.push(resolve);
      else if (this.alive) resolve();
    });
  }

  /** Runs one event in the object. It fails if the object dies before its answer has left. */
  handle<Value>(event: () => Promise<Value>): Promise<Value> {
    const { promise, resolve, reject } = Promise.withResolvers<Value>();
    this.#mourners.add(reject);
    const gated = async () => {
      try {
        return await event();
      } finally {
        await this.outputGate();
      }
    };
    running
      .run(this, gated)
      .then(resolve, reject)
      .finally(() => this.#mourners.delete(reject));
    return promise;
  }

  end(): void {
    if (this.#gated) this.#db.rows("ROLLBACK");
    this.#gated = undefined;
    this.alive = false;
    for (const reject of this.#mourners) reject(new Error("Durable Object reset."));
  }

  #sync(): void {
    if (!this.alive) return;
    if (this.#weather.strikes("write lost")) return void this.end();
    const waiting = this.#gated ?? [];
    this.#gated = undefined;
    this.#db.rows("COMMIT");
    this.#onSaved();
    if (this.#weather.strikes("write saved but reported failed")) return void this.end();
    for (const leave of waiting) leave();
  }
}
