import { and, asc, eq, gt, like, sql } from "drizzle-orm";
import { BoundedMap } from "../../../src/protocol/bounded-map.ts";
import { ANONYMOUS } from "../../../src/protocol/ids.ts";
import { count, newTally, type Tally } from "../../../src/protocol/tally.ts";
import { utcDay } from "../../../src/protocol/time.ts";
import { placeholders } from "../../runtime/statements.ts";
import { Cached, type Store } from "../../runtime/store.ts";
import { tallies, tasks } from "../schema.ts";
import type { StoredTask } from "../tasks/task-table.ts";

export const tallyKey = {
  strangers: "strangers",
  strangersReads: "strangers' reads",
  calls: (skill: string) => `calls ${skill}`,
  callsBy: (skill: string, caller: string) => `caller ${skill} ${caller}`,
  tasksOf: (peer: string) => `tasks ${peer}`,
};

/** The stored tallies count every task up to this row number. */
const COUNTED_THROUGH = "counted_through";
const SAVE_EVERY = 64;

type Counted = Pick<StoredTask, "n" | "peer" | "countedAs" | "skill" | "trust" | "createdAt" | "notes">;

function keysOf({ peer, countedAs, skill, trust }: Counted): string[] {
  const keys = peer === ANONYMOUS ? [] : [tallyKey.tasksOf(peer)];
  if (trust === "public") keys.push(tallyKey.strangers);
  if (skill && trust !== "local")
    keys.push(tallyKey.calls(skill), tallyKey.callsBy(skill, countedAs ?? peer));
  return keys;
}

interface Counts {
  unsaved: Map<string, Tally>;
  saved: BoundedMap<string, Tally>;
  savedThrough: number;
  countedThrough: number;
}

/**
 * Exact counters that survive a restart and cost almost no writes: they are saved every so often,
 * and on waking the tasks admitted since are counted again from their own rows.
 */
export class Tallies {
  readonly #store: Store;
  readonly #find;
  readonly #save;
  readonly #counts: Cached<Counts>;

  constructor(store: Store) {
    const { db } = store;
    this.#store = store;
    this.#find = db
      .select()
      .from(tallies)
      .where(eq(tallies.key, sql.placeholder("key")))
      .prepare();
    this.#save = db
      .insert(tallies)
      .values(placeholders(tallies))
      .onConflictDoUpdate({ target: tallies.key, set: { tally: sql`excluded.tally` } })
      .prepare();
    this.#counts = new Cached(store, () => this.#recount());
  }

  get(key: string): Tally {
    return this.#tally(this.#counts.get(), key);
  }

  /** Call this with each task that the identity takes on as provider, once its row is written. */
  countTask(task: StoredTask): void {
    const counts = this.#counts.edit();
    // Counts that were loaded just now have read the task's row already.
    if (task.n > counts.countedThrough) this.#countTask(counts, task);
    if (task.n - counts.savedThrough >= SAVE_EVERY) this.#saveAll(counts);
  }

  /** Counts something that has no task row to be counted again from. */
  countNow(key: string, bytes = 0): void {
    const counts = this.#counts.edit();
    this.#count(counts, key, this.#store.now(), bytes);
    this.#saveAll(counts);
  }

  #tally(counts: Counts, key: string): Tally {
    return (
      counts.unsaved.get(key) ?? counts.saved.ensure(key, () => this.#find.get({ key })?.tally ?? newTally())
    );
  }

  #count(counts: Counts, key: string, at: number, bytes = 0): void {
    const tally = this.#tally(counts, key);
    count(tally, at, bytes);
    counts.unsaved.set(key, tally);
  }

  #countTask(counts: Counts, task: Counted): void {
    for (const key of keysOf(task)) this.#count(counts, key, task.createdAt, task.notes.countedBytes);
    counts.countedThrough = task.n;
  }

  #saveAll(counts: Counts): void {
    for (const [key, tally] of counts.unsaved) this.#save.run({ key, tally: counts.saved.set(key, tally) });
    counts.unsaved.clear();
    if (counts.savedThrough === counts.countedThrough) return;
    counts.savedThrough = counts.countedThrough;
    this.#store.write(COUNTED_THROUGH, counts.savedThrough);
  }

  #recount(): Counts {
    const through = this.#store.read<number>(COUNTED_THROUGH) ?? 0;
    const counts: Counts = {
      unsaved: new Map(),
      saved: new BoundedMap(1000),
      savedThrough: through,
      countedThrough: through,
    };
    const { n, peer, countedAs, skill, trust, createdAt, notes } = tasks;
    const since = this.#store.db
      .select({ n, peer, countedAs, skill, trust, createdAt, notes })
      .from(tasks)
      .where(and(gt(n, through), eq(tasks.role, "provider")))
      .orderBy(asc(n))
      .all();
    for (const task of since) this.#countTask(counts, task);
    return counts;
  }
}

/** A caller's own quota means nothing two days on. */
export function forgetPastCallers(store: Store): void {
  const stale = sql`json_extract(${tallies.tally}, '$.day') < ${utcDay(store.now()) - 1}`;
  store.db
    .delete(tallies)
    .where(and(like(tallies.key, "caller %"), stale))
    .run();
}
