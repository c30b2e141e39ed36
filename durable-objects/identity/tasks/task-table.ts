import { and, eq, gt, max, sql } from "drizzle-orm";
import { ANONYMOUS } from "../../../src/protocol/ids.ts";
import type { Content } from "../../../src/protocol/task-content.ts";
import { isTerminal, type TaskRole } from "../../../src/protocol/task-state.ts";
import { placeholders } from "../../runtime/statements.ts";
import { Cached, type Store } from "../../runtime/store.ts";
import { tasks } from "../schema.ts";

/** A task's row. It is never changed in place; `content` and `receipt` only save reading them again. */
export type StoredTask = Readonly<typeof tasks.$inferSelect> & { content?: Content; receipt?: string };

const CHANGING = [
  "state",
  "stateSeq",
  "statusAt",
  "listedAt",
  "contentBytes",
  "spilled",
  "notes",
  "facts",
  "signed",
  "closing",
] as const;

/** To set a column, even to the value that it has, writes its index entries again. */
const CHANGING_WITH_PHASE = ["phase", "keptSince"] as const;

/** Saved now and then, so that a restart looks for lost calls only after it. */
const SETTLED_THROUGH = "settled_through";
const SETTLED_EVERY = 64;

/** Sets the columns that exist for the indexes' sake. */
function indexed(task: StoredTask): StoredTask {
  const listable = task.role === "provider" && task.peer !== ANONYMOUS && task.phase !== "running";
  return {
    ...task,
    listedAt: listable ? task.statusAt : null,
    keptSince: isTerminal(task.state) ? task.statusAt : null,
  };
}

export class TaskTable {
  readonly #store: Store;
  readonly #insert;
  readonly #update;
  readonly #updateInPhase;
  readonly #byId;
  readonly #byNumber;
  readonly #last: Cached<{ n: number }>;
  /** Running calls are in no index, so they are also kept here, by task id. */
  readonly #running: Cached<Map<string, StoredTask>>;

  constructor(store: Store) {
    const { db } = store;
    const numbered = eq(tasks.n, sql.placeholder("n"));
    const named = and(eq(tasks.id, sql.placeholder("id")), eq(tasks.role, sql.placeholder("role")));
    this.#store = store;
    this.#insert = db.insert(tasks).values(placeholders(tasks)).prepare();
    const setting = (columns: (keyof typeof tasks.$inferSelect)[]) =>
      db.update(tasks).set(placeholders(tasks, columns)).where(numbered).prepare();
    this.#update = setting([...CHANGING, ...CHANGING_WITH_PHASE]);
    this.#updateInPhase = setting([...CHANGING]);
    this.#byId = db.select().from(tasks).where(named).prepare();
    this.#byNumber = db.select().from(tasks).where(numbered).prepare();
    this.#last = new Cached(store, () => ({
      n:
        db
          .select({ n: max(tasks.n) })
          .from(tasks)
          .get()?.n ?? 0,
    }));
    this.#running = new Cached(store, () => {
      const unsettled = and(
        gt(tasks.n, store.read<number>(SETTLED_THROUGH) ?? 0),
        eq(tasks.phase, "running"),
      );
      return new Map(
        db
          .select()
          .from(tasks)
          .where(unsettled)
          .all()
          .map((task) => [task.id, task]),
      );
    });
  }

  find(role: TaskRole, id: string): StoredTask | undefined {
    return (role === "provider" ? this.#running.get().get(id) : undefined) ?? this.#byId.get({ id, role });
  }

  /** The task that a job names. Rows are never deleted. */
  numbered(n: number): StoredTask {
    const task = this.#byNumber.get({ n });
    if (!task) throw new Error(`Task ${n} is missing.`);
    return task;
  }

  /** The task as it stands now, after an await. */
  latest(task: StoredTask): StoredTask {
    const found = this.find(task.role, task.id) ?? task;
    const hasSameContent = found.stateSeq === task.stateSeq && found.contentBytes === task.contentBytes;
    if (hasSameContent) found.content ??= task.content;
    return found;
  }

  running(): StoredTask[] {
    return [...this.#running.get().values()];
  }

  /** Those that have not ended, running calls aside. */
  open(role: TaskRole, peer?: string): StoredTask[] {
    const wanted = and(
      sql`${tasks.phase} <> 'running'`,
      eq(tasks.role, role),
      peer ? eq(tasks.peer, peer) : undefined,
    );
    return this.#store.db.select().from(tasks).where(wanted).all();
  }

  /** No task up to this row number is running. */
  settledThrough(): number {
    return this.running().reduce((lowest, { n }) => Math.min(lowest, n - 1), this.#last.get().n);
  }

  nextNumber(): number {
    return this.#last.get().n + 1;
  }

  insert(draft: StoredTask): StoredTask {
    const task = indexed(draft);
    const running = this.#running.edit();
    this.#last.edit().n = task.n;
    this.#insert.run(task);
    if (task.phase === "running") running.set(task.id, task);
    if (task.n % SETTLED_EVERY === 0) this.#store.write(SETTLED_THROUGH, this.settledThrough());
    return task;
  }

  update(before: StoredTask, draft: StoredTask): StoredTask {
    const task = indexed(draft);
    const running = this.#running.edit();
    (task.phase === before.phase ? this.#updateInPhase : this.#update).run(task);
    if (task.phase === "running") running.set(task.id, task);
    else if (task.role === "provider") running.delete(task.id);
    return task;
  }

  /** Changes what the node keeps for itself, which is no change to the task and leaves its indexes alone. */
  note(task: StoredTask, change: Partial<StoredTask["notes"]>): StoredTask {
    const noted = { ...task, notes: { ...task.notes, ...change } };
    this.#store.db.update(tasks).set({ notes: noted.notes }).where(eq(tasks.n, task.n)).run();
    if (task.phase === "running") this.#running.edit().set(task.id, noted);
    return noted;
  }
}
