// The tasks that still have content, oldest first.
import { and, asc, eq, gt, isNotNull, lte, or, sql } from "drizzle-orm";
import type { Identity } from "../context.ts";
import { countTasks } from "../provider/task-counts.ts";
import { isBrief, isIndexedByAge, tasks } from "../schema.ts";

/** Tasks whose content is kept for the same period. */
export interface Kept {
  publicCall: boolean;
  /** `since` is when a task's period began; for one that has not ended, the earliest that it can. */
  oldest(identity: Identity, limit: number): { n: number; since: number; ended: boolean }[];
  countUntil(identity: Identity, cutoff: number): number;
}

const columns = {
  n: tasks.n,
  since: sql<number>`coalesce(${tasks.keptSince}, ${tasks.createdAt})`,
  ended: isNotNull(tasks.keptSince).mapWith(Boolean),
};

function inIndex(publicCall: boolean): Kept {
  const among = and(isIndexedByAge, eq(tasks.publicCall, publicCall));
  return {
    publicCall,
    oldest: ({ store }, limit) =>
      store.db.select(columns).from(tasks).where(among).orderBy(asc(tasks.keptSince)).limit(limit).all(),
    countUntil: ({ store }, cutoff) => countTasks(store, among, lte(tasks.keptSince, cutoff)),
  };
}

/** No brief call up to this row number has content. */
const EMPTY_THROUGH = "empty_through";

const emptyThrough = ({ store }: Identity): number => store.read<number>(EMPTY_THROUGH) ?? 0;

const briefCalls: Kept = {
  publicCall: true,
  oldest(identity, limit) {
    const { store } = identity;
    const before = emptyThrough(identity);
    const among = and(gt(tasks.n, before), isBrief, or(isNotNull(tasks.keptSince), eq(tasks.stateSeq, 1)));
    const oldest = store.db.select(columns).from(tasks).where(among).orderBy(asc(tasks.n)).limit(limit).all();
    const through = (oldest[0]?.n ?? identity.tasks.nextNumber()) - 1;
    if (through > before) store.write(EMPTY_THROUGH, through);
    return oldest;
  },
  countUntil: (identity, cutoff) =>
    countTasks(identity.store, gt(tasks.n, emptyThrough(identity)), isBrief, lte(tasks.keptSince, cutoff)),
};

export const KEPT = [briefCalls, inIndex(true), inIndex(false)];
