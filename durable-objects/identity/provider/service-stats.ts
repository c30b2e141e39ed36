import { and, gt, gte, inArray, sql } from "drizzle-orm";
import { type CallStats, countCall, type EndedCall } from "../../../src/protocol/call-stats.ts";
import type { EffectStatus } from "../../../src/protocol/outcome.ts";
import { Cached, type Store } from "../../runtime/store.ts";
import { isBrief, isIndexedByAge, tasks } from "../schema.ts";
import type { StoredTask, TaskTable } from "../tasks/task-table.ts";
import { countTasks } from "./task-counts.ts";

const COUNTED = "stats_counted";
const SAVE_EVERY = 128;

const keyOf = (skill: string): string => `stats ${skill}`;

type Ended = Pick<StoredTask, "n" | "skill" | "statusAt" | "notes" | "facts">;

/** Every task that ended before `at` is counted, and of those that ended at that very time, these. */
interface Mark {
  at: number;
  tasks: number[];
}

/** No brief call up to row `settledThrough` can end after the mark. */
type SavedMark = Mark & { settledThrough: number };

interface Counts {
  bySkill: Map<string, CallStats>;
  unsaved: Set<string>;
  mark: Mark;
  /** How many rows the next waking would have to read. */
  behind: number;
}

function moveMark(counts: Counts, at: number): void {
  if (at > counts.mark.at) counts.mark = { at, tasks: [] };
}

export const hasOutcome = sql`${tasks.notes} ->> '$.upstream' IS NOT NULL`;

export const callOf = ({ statusAt, notes, facts }: Ended): EndedCall => ({
  ...notes.upstream,
  at: statusAt,
  effect: facts["anet.effect_status"] as EffectStatus,
  reason: facts["anet.reason"] as string | undefined,
});

/** As `Tallies`, but of calls as they end: saved every so often, and counted again from their rows on waking. */
export class ServiceStats {
  readonly #store: Store;
  readonly #tasks: TaskTable;
  readonly #counts: Cached<Counts>;

  constructor(store: Store, taskTable: TaskTable) {
    this.#tasks = taskTable;
    this.#store = store;
    this.#counts = new Cached(store, () => this.#recount());
  }

  of(skill: string): CallStats {
    return this.#statsOf(this.#counts.get(), skill);
  }

  /** `end` ends a call. It runs once the counts are loaded, so that loading cannot count the call too. */
  counting(end: () => StoredTask): StoredTask {
    const counts = this.#counts.edit();
    const task = end();
    this.#count(counts, task);
    if (counts.behind >= SAVE_EVERY) this.save();
    return task;
  }

  /** Also needed before content is purged, which hides a task from a recount. */
  save(): void {
    const counts = this.#counts.edit();
    if (counts.behind === 0) return;
    for (const skill of counts.unsaved) this.#store.write(keyOf(skill), counts.bySkill.get(skill));
    this.#store.write(COUNTED, { ...counts.mark, settledThrough: this.#tasks.settledThrough() });
    counts.unsaved.clear();
    counts.behind = 0;
  }

  #statsOf({ bySkill }: Counts, skill: string): CallStats {
    const stats = bySkill.get(skill) ?? this.#store.read<CallStats>(keyOf(skill)) ?? { hours: [], streak: 0 };
    bySkill.set(skill, stats);
    return stats;
  }

  #count(counts: Counts, task: Ended): void {
    const skill = String(task.skill);
    moveMark(counts, task.statusAt);
    counts.mark.tasks.push(task.n);
    counts.behind += 1;
    countCall(this.#statsOf(counts, skill), callOf(task));
    counts.unsaved.add(skill);
  }

  #recount(): Counts {
    const { settledThrough, ...mark } = this.#store.read<SavedMark>(COUNTED) ?? {
      at: 0,
      tasks: [],
      settledThrough: 0,
    };
    const counts: Counts = { bySkill: new Map(), unsaved: new Set(), mark, behind: 0 };
    const counted = new Set(mark.tasks);
    const { db } = this.#store;
    const { n, skill, statusAt, notes, facts } = tasks;
    const endedSince = gte(tasks.keptSince, mark.at);
    const indexed = and(isIndexedByAge, inArray(tasks.publicCall, [false, true]), endedSince);
    const brief = and(gt(n, settledThrough), isBrief, endedSince);
    const calls = [indexed, brief]
      .flatMap((among) =>
        db.select({ n, skill, statusAt, notes, facts }).from(tasks).where(and(among, hasOutcome)).all(),
      )
      .sort((one, other) => one.statusAt - other.statusAt || one.n - other.n);
    for (const call of calls) if (!counted.has(call.n)) this.#count(counts, call);
    // Other tasks lie among those, and must not be read again at every waking.
    counts.behind = countTasks(this.#store, indexed) + countTasks(this.#store, gt(n, settledThrough));
    moveMark(counts, this.#store.now());
    return counts;
  }
}
