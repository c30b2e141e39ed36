import { asc, count, eq, gte, isNotNull, lte, max, min, sql } from "drizzle-orm";
import { jobs } from "./schema.ts";
import { placeholders } from "./statements.ts";
import type { Database } from "./store.ts";

export type JobRow = typeof jobs.$inferSelect;

const bound = sql.placeholder;

/** The outbox's statements. */
export function jobTable(db: Database) {
  const inLane = eq(jobs.lane, bound("lane"));
  const withId = eq(jobs.id, bound("id"));
  return {
    insert: db.insert(jobs).values(placeholders(jobs)).prepare(),
    head: db.select().from(jobs).where(inLane).orderBy(asc(jobs.id)).limit(1).prepare(),
    inLane: db.select({ count: count() }).from(jobs).where(inLane).prepare(),
    due: db
      .select()
      .from(jobs)
      .where(lte(jobs.dueAt, bound("now")))
      .orderBy(asc(jobs.dueAt))
      .limit(bound("limit"))
      .prepare(),
    nextDue: db
      .select({ at: min(jobs.dueAt) })
      .from(jobs)
      .where(isNotNull(jobs.dueAt))
      .prepare(),
    setDue: db
      .update(jobs)
      .set(placeholders(jobs, ["dueAt", "attempts"]))
      .where(withId)
      .prepare(),
    remove: db.delete(jobs).where(withId).prepare(),
    clear: db.delete(jobs).where(inLane).prepare(),
    lastId: () =>
      db
        .select({ id: max(jobs.id) })
        .from(jobs)
        .get()?.id ?? 0,
    countTried: (attempts: number) =>
      db.select({ count: count() }).from(jobs).where(gte(jobs.attempts, attempts)).get()?.count ?? 0,
    countByKind: () => db.select({ kind: jobs.kind, count: count() }).from(jobs).groupBy(jobs.kind).all(),
  };
}
