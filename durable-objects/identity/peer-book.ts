import { eq, sql } from "drizzle-orm";
import { BoundedMap } from "../../src/protocol/bounded-map.ts";
import { extendsHistory, type KeyHistory, verifyKeyHistory } from "../../src/protocol/key-history.ts";
import { Cached, type Store } from "../runtime/store.ts";
import { peers } from "./schema.ts";

export type Peer = typeof peers.$inferSelect;

/** A stock agent is known by its URL, whose path and query may hold a secret, so evidence has its origin. */
export const evidenceName = (id: string): string => (id.startsWith("http") && URL.parse(id)?.origin) || id;

/** What the identity knows of other parties: their list, and the longest key history seen. */
export class PeerBook {
  readonly #store: Store;
  readonly #find;
  readonly #doneAt = new BoundedMap<string, number>(500);
  readonly #known: Cached<BoundedMap<string, Partial<Peer>>>;

  constructor(store: Store) {
    this.#store = store;
    this.#find = store.db
      .select()
      .from(peers)
      .where(eq(peers.id, sql.placeholder("id")))
      .prepare();
    this.#known = new Cached(store, () => new BoundedMap(500));
  }

  /** Empty for a party that the identity knows nothing of. */
  get(id: string): Partial<Peer> {
    return this.#known.get().ensure(id, () => this.#find.get({ id }) ?? {});
  }

  update(id: string, change: Partial<Omit<Peer, "id">>): void {
    this.#store.db
      .insert(peers)
      .values({ id, ...change })
      .onConflictDoUpdate({ target: peers.id, set: change })
      .run();
    this.#known.invalidate();
  }

  /** Paces searches for a peer and its moves, in memory. What is due counts as done. */
  isDue(what: string, everyMs: number): boolean {
    const now = this.#store.now();
    const isDue = now - (this.#doneAt.get(what) ?? 0) >= everyMs;
    if (isDue) this.#doneAt.set(what, now);
    return isDue;
  }

  keysOf(aid: string): KeyHistory | undefined {
    const { keys } = this.get(aid);
    return keys ? verifyKeyHistory(keys) : undefined;
  }

  /** A history with no rotation needs no row: the AID itself commits to it. */
  pin(history: KeyHistory): void {
    if (history.events.length === 1) return;
    const pinned = this.keysOf(history.aid);
    if (pinned && (pinned.events.length >= history.events.length || !extendsHistory(history, pinned))) return;
    this.update(history.aid, { keys: history.encoded });
  }
}
