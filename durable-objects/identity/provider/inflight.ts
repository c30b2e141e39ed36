import { and, isNotNull, sql } from "drizzle-orm";
import { Cached, type Store } from "../../runtime/store.ts";
import { tasks } from "../schema.ts";
import type { StoredTask } from "../tasks/task-table.ts";

type Slot = Pick<StoredTask, "n" | "skill" | "peer" | "countedAs">;

/** The calls that a service is working on: those whose request is open, and those that it accepted. */
export class Inflight {
  readonly #store: Store;
  /** Only memory knows these, so a running task that is not among them was interrupted. */
  readonly #requests = new Map<number, Slot>();
  readonly #slow: Cached<Map<number, Slot>>;

  constructor(store: Store) {
    this.#store = store;
    this.#slow = new Cached(store, () => {
      const { n, skill, peer, countedAs } = tasks;
      const slowCalls = and(sql`${tasks.phase} = 'slow'`, isNotNull(skill));
      return new Map(
        store.db
          .select({ n, skill, peer, countedAs })
          .from(tasks)
          .where(slowCalls)
          .all()
          .map((slot) => [slot.n, slot]),
      );
    });
  }

  count(skill: string, caller?: string): { all: number; caller: number } {
    const counts = { all: 0, caller: 0 };
    const add = (slot: Slot) => {
      if (slot.skill !== skill) return;
      counts.all += 1;
      if ((slot.countedAs ?? slot.peer) === caller) counts.caller += 1;
    };
    for (const slot of this.#requests.values()) add(slot);
    for (const slot of this.#slow.get().values()) if (!this.#requests.has(slot.n)) add(slot);
    return counts;
  }

  hasRequest(task: Slot): boolean {
    return this.#requests.has(task.n);
  }

  /** In the commit that admits the call. The slot outlasts a cancel, since the service is still working. */
  requestOpened(task: Slot): void {
    this.#requests.set(task.n, task);
    this.#store.onRollback(() => this.requestClosed(task));
  }

  requestClosed(task: Slot): void {
    this.#requests.delete(task.n);
  }

  slowed({ n, skill, peer, countedAs }: Slot): void {
    this.#slow.edit().set(n, { n, skill, peer, countedAs });
  }

  ended(task: Slot): void {
    if (this.#slow.get().has(task.n)) this.#slow.edit().delete(task.n);
  }
}
