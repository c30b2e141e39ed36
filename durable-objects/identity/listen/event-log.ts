import { and, asc, count, eq, gt, lt, lte, min, notExists, sql } from "drizzle-orm";
import { alias } from "drizzle-orm/sqlite-core";
import { placeholders } from "../../runtime/statements.ts";
import type { Store } from "../../runtime/store.ts";
import { events } from "../schema.ts";

export type EventRow = typeof events.$inferSelect;
export type NewEvent = Pick<EventRow, "type" | "thread" | "sender" | "messageId">;

const PAGE = 32;
const bound = sql.placeholder;

/** The events that no listener has acknowledged. A row only points at its content, and goes when handled. */
export class EventLog {
  readonly #store: Store;
  readonly #insert;
  readonly #find;
  readonly #remove;
  readonly #inThread;
  readonly #clearThread;
  readonly #ready;

  constructor(store: Store) {
    const { db } = store;
    const [withId, inThread] = [eq(events.id, bound("id")), eq(events.thread, bound("thread"))];
    const earlier = alias(events, "earlier");
    const ahead = db
      .select({ id: earlier.id })
      .from(earlier)
      .where(and(eq(earlier.thread, events.thread), lt(earlier.id, events.id)));
    this.#store = store;
    this.#insert = db
      .insert(events)
      .values(placeholders(events, ["type", "thread", "sender", "messageId", "createdAt"]))
      .prepare();
    this.#find = db.select().from(events).where(withId).prepare();
    this.#remove = db.delete(events).where(withId).prepare();
    this.#inThread = db.select({ id: events.id }).from(events).where(inThread).limit(1).prepare();
    this.#clearThread = db.delete(events).where(inThread).prepare();
    this.#ready = db
      .select()
      .from(events)
      .where(and(gt(events.id, bound("after")), lte(events.retryAt, bound("now")), notExists(ahead)))
      .orderBy(asc(events.id))
      .limit(PAGE)
      .prepare();
  }

  add(event: NewEvent): void {
    this.#insert.run({ ...event, createdAt: this.#store.now() });
  }

  find(id: number): EventRow | undefined {
    return this.#find.get({ id });
  }

  remove(id: number): void {
    this.#remove.run({ id });
  }

  hasThread(thread: string): boolean {
    return this.#inThread.get({ thread }) !== undefined;
  }

  clearThread(thread: string): void {
    this.#clearThread.run({ thread });
  }

  /** The events after this id that are first in their thread and not waiting for a retry, oldest first. */
  *readyAfter(id: number): Generator<EventRow> {
    for (let after = id; ; ) {
      const page = this.#ready.all({ after, now: this.#store.now() });
      yield* page;
      const last = page[PAGE - 1];
      if (!last) return;
      after = last.id;
    }
  }

  postpone({ id, failures }: EventRow, retryAt: number): void {
    this.#store.db
      .update(events)
      .set({ failures: failures + 1, retryAt })
      .where(eq(events.id, id))
      .run();
  }

  /** Makes every postponed event due now. */
  hasten(): void {
    this.#store.db.update(events).set({ retryAt: 0 }).where(this.#postponed()).run();
  }

  nextRetryAt(): number | undefined {
    const next = this.#store.db
      .select({ at: min(events.retryAt) })
      .from(events)
      .where(this.#postponed());
    return next.get()?.at ?? undefined;
  }

  /** The first term lets SQLite use the partial index. */
  #postponed() {
    return and(sql`${events.retryAt} > 0`, gt(events.retryAt, this.#store.now()));
  }

  size(): number {
    return this.#store.db.select({ count: count() }).from(events).get()?.count ?? 0;
  }
}
