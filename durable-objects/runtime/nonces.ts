import { eq, lt, sql } from "drizzle-orm";
import { BoundedMap } from "../../src/protocol/bounded-map.ts";
import { unauthorized } from "../../src/protocol/refusal.ts";
import { MAX_SKEW_MS } from "../../src/protocol/signed-request.ts";
import { nonces } from "./schema.ts";
import { placeholders } from "./statements.ts";
import type { Store } from "./store.ts";

/** A request dated at the far edge of the window stays fresh for twice the skew. */
const LIFETIME_MS = 2 * MAX_SKEW_MS;

/** Makes each signed request single-use. */
export class Nonces {
  readonly #store: Store;
  readonly #seen = new BoundedMap<string, true>(10_000);
  readonly #find;
  readonly #insert;
  #nextSweepAt = 0;

  constructor(store: Store) {
    const key = sql.placeholder("key");
    this.#store = store;
    this.#find = store.db.select({ key: nonces.key }).from(nonces).where(eq(nonces.key, key)).prepare();
    this.#insert = store.db.insert(nonces).values(placeholders(nonces)).prepare();
  }

  /** Refuses a used nonce, and remembers this one in memory only. */
  check(key: string): void {
    if (this.#seen.get(key) || this.#find.get({ key })) throw unauthorized();
    this.#seen.set(key, true);
  }

  /** Old nonces go with a later spend, so that they never need the alarm. */
  spend(key: string): void {
    const now = this.#store.now();
    if (now >= this.#nextSweepAt) {
      this.#store.db.delete(nonces).where(lt(nonces.expiresAt, now)).run();
      this.#nextSweepAt = now + MAX_SKEW_MS;
    }
    this.#insert.run({ key, expiresAt: now + LIFETIME_MS });
  }
}
