import { and, asc, eq, gt, lte, sql } from "drizzle-orm";
import { BoundedMap } from "../../../src/protocol/bounded-map.ts";
import { concat, KIB, MIB } from "../../../src/protocol/bytes.ts";
import { Refusal } from "../../../src/protocol/refusal.ts";
import { type Content, type Entry, foldEntries, NO_CONTENT } from "../../../src/protocol/task-content.ts";
import { isTerminal } from "../../../src/protocol/task-state.ts";
import { placeholders } from "../../runtime/statements.ts";
import { Cached, type Store } from "../../runtime/store.ts";
import type { Self } from "../keys.ts";
import { entries } from "../schema.ts";
import type { StoredTask } from "./task-table.ts";

/** A small first or last entry rides in the task's row, so that a short call writes no other. */
const INLINE_BYTES = 64 * KIB;

/** A row holds 2 MB at most. */
const PIECE_BYTES = MIB;

const MAX_TASK_BYTES = 16 * MIB;
const MAX_CHANGES = 10_000;

const MAX_REMEMBERED_BYTES = 512 * KIB;

const placeOf = (task: StoredTask): string => `task:${task.role}:${task.id}`;

export const isPurged = (task: StoredTask): boolean => task.contentBytes === 0;

/** Task content, encrypted at rest. */
export class ContentStore {
  readonly #self: Cached<Self>;
  readonly #insert;
  readonly #after;
  readonly #conversations: Cached<BoundedMap<number, { seq: number; content: Content }>>;

  constructor(store: Store, self: Cached<Self>) {
    const { db } = store;
    this.#conversations = new Cached(store, () => new BoundedMap(4));
    const wanted = and(
      eq(entries.task, sql.placeholder("task")),
      gt(entries.seq, sql.placeholder("seq")),
      lte(entries.seq, sql.placeholder("through")),
    );
    this.#self = self;
    this.#insert = db
      .insert(entries)
      .values(placeholders(entries, ["task", "seq", "sealed"]))
      .prepare();
    this.#after = db
      .select()
      .from(entries)
      .where(wanted)
      .orderBy(asc(entries.seq), asc(entries.id))
      .prepare();
  }

  /** Stores the entry, and returns the task as its row must now be written. */
  add(task: StoredTask, entry: Entry): StoredTask {
    const sealed = this.#self.get().vault.seal(placeOf(task), entry);
    const isFull = task.contentBytes + sealed.length > MAX_TASK_BYTES || entry.seq > MAX_CHANGES;
    // A full task can still be ended.
    if (isFull && (entry.messages?.length || entry.artifacts?.length || !isTerminal(task.state))) {
      throw new Refusal(
        "too_large",
        `A task holds ${MAX_TASK_BYTES / MIB} MiB and ${MAX_CHANGES} changes at most.`,
      );
    }
    const content = task.content && foldEntries(task.content, [entry]);
    const grown = { ...task, content, contentBytes: task.contentBytes + sealed.length };
    if (sealed.length <= INLINE_BYTES) {
      if (entry.seq === 1) return { ...grown, opening: sealed };
      if (isTerminal(task.state)) return { ...grown, closing: sealed };
    }
    for (let start = 0; start < sealed.length; start += PIECE_BYTES) {
      this.#insert.run({ task: task.n, seq: entry.seq, sealed: sealed.subarray(start, start + PIECE_BYTES) });
    }
    return { ...grown, spilled: true };
  }

  entriesAfter(task: StoredTask, seq: number, through = task.stateSeq): Entry[] {
    const pieces = task.spilled ? this.#after.all({ task: task.n, seq, through }) : [];
    const spilled = [...Map.groupBy(pieces, (piece) => piece.seq).values()].map((group) =>
      concat(group.map(({ sealed }) => sealed)),
    );
    const { vault } = this.#self.get();
    return [
      seq < 1 ? task.opening : null,
      ...spilled,
      seq < task.stateSeq && through >= task.stateSeq ? task.closing : null,
    ]
      .filter((sealed) => sealed !== null)
      .map((sealed) => vault.open<Entry>(placeOf(task), sealed));
  }

  of(task: StoredTask): Content {
    task.content ??=
      task.spilled && task.phase && task.contentBytes <= MAX_REMEMBERED_BYTES
        ? this.#caughtUp(task)
        : foldEntries(NO_CONTENT, this.entriesAfter(task, 0));
    return task.content;
  }

  /** A conversation is read at each turn, and would otherwise be decrypted whole each time. */
  #caughtUp(task: StoredTask): Content {
    const remembered = this.#conversations.edit();
    const known = remembered.get(task.n);
    const { seq, content } = known && known.seq <= task.stateSeq ? known : { seq: 0, content: NO_CONTENT };
    const current = seq === task.stateSeq ? content : foldEntries(content, this.entriesAfter(task, seq));
    return remembered.set(task.n, { seq: task.stateSeq, content: current }).content;
  }
}
