// Content and its salts go once their period is over. Evidence and the task's outcome stay.

import { and, asc, eq, inArray, isNotNull, lte, min, or } from "drizzle-orm";
import { PUBLIC_CALL_DAYS } from "../../../src/protocol/config.ts";
import { DAY_MS, HOUR_MS } from "../../../src/protocol/time.ts";
import type { Settle } from "../../runtime/outbox.ts";
import { type Identity, PURGE_LANE } from "../context.ts";
import { releaseFiles } from "../files/uses.ts";
import { eraseNegotiations, firstClosedAt, negotiationsOf } from "../negotiation/erasure.ts";
import { forgetPastCallers } from "../provider/tallies.ts";
import { countTasks } from "../provider/task-counts.ts";
import { entries, pushes, tasks } from "../schema.ts";
import type { StoredTask } from "./task-table.ts";

/** Within the platform's limit of 100 parameters a statement. */
const BATCH = 90;
const BATCHES_PER_RUN = 10;

function periodMs(retention: string, publicCall: boolean): number {
  const period = retention === "forever" ? Number.POSITIVE_INFINITY : Number.parseInt(retention, 10) * DAY_MS;
  return publicCall ? Math.min(period, PUBLIC_CALL_DAYS * DAY_MS) : period;
}

const retentionOf = ({ settings }: Identity): string => settings.get().config.content_retention;

/** Purges fall on the hour, so that a busy identity wakes for them once an hour, not once a task. */
const onTheHour = (at: number): number => Math.ceil(at / HOUR_MS) * HOUR_MS;

const cutoff = ({ store }: Identity, retention: string, publicCall: boolean): number =>
  Math.max(0, store.now() - periodMs(retention, publicCall));

const expired = (identity: Identity, retention: string, publicCall: boolean) =>
  and(eq(tasks.publicCall, publicCall), lte(tasks.keptSince, cutoff(identity, retention, publicCall)));

const expiredLogs = (identity: Identity, retention: string) =>
  negotiationsOf(identity, cutoff(identity, retention, false));

/** How many tasks would lose their content, and how many negotiations their log, at once under this period. */
export function countExpired(identity: Identity, retention: string) {
  const either = or(expired(identity, retention, true), expired(identity, retention, false));
  return {
    expiring: countTasks(identity.store, either),
    expiring_logs: expiredLogs(identity, retention).length,
  };
}

/** Makes sure that a purge runs by `at`. */
export function planPurge(identity: Identity, at: number): void {
  if (at >= (identity.purge.get().dueAt ?? Number.POSITIVE_INFINITY)) return;
  identity.purge.edit().dueAt = at;
  identity.outbox.schedule(PURGE_LANE, "purge", {}, at);
}

export function planPurgeOf(identity: Identity, task: Pick<StoredTask, "statusAt" | "publicCall">): void {
  planPurge(identity, onTheHour(task.statusAt + periodMs(retentionOf(identity), task.publicCall)));
}

/** Returns whether the batch was full, so that more may be left. */
function purgeBatch(identity: Identity, publicCall: boolean): boolean {
  const { db } = identity.store;
  const due = expired(identity, retentionOf(identity), publicCall);
  const numbers = db
    .select({ n: tasks.n })
    .from(tasks)
    .where(due)
    .orderBy(asc(tasks.keptSince))
    .limit(BATCH)
    .all()
    .map(({ n }) => n);
  if (numbers.length === 0) return false;
  db.delete(entries).where(inArray(entries.task, numbers)).run();
  db.delete(pushes).where(inArray(pushes.task, numbers)).run();
  releaseFiles(identity, numbers);
  const emptied = { opening: null, closing: null, spilled: false, contentBytes: 0, keptSince: null };
  db.update(tasks).set(emptied).where(inArray(tasks.n, numbers)).run();
  return numbers.length === BATCH;
}

function purgeNegotiations(identity: Identity): void {
  eraseNegotiations(identity, expiredLogs(identity, retentionOf(identity)), identity.self.get().aid);
  const statusAt = firstClosedAt(identity);
  if (statusAt !== undefined) planPurgeOf(identity, { statusAt, publicCall: false });
}

export const purgeContent =
  (identity: Identity): Settle =>
  () => {
    const { store, purge } = identity;
    purge.edit().dueAt = undefined;
    identity.stats.save();
    for (const publicCall of [true, false]) {
      let batches = 0;
      while (batches < BATCHES_PER_RUN && purgeBatch(identity, publicCall)) batches += 1;
      // Left to the alarm, so that a long purge lets other work in and gets fresh CPU time.
      if (batches === BATCHES_PER_RUN) return planPurge(identity, store.now() + 1);

      const kept = and(eq(tasks.publicCall, publicCall), isNotNull(tasks.keptSince));
      const statusAt = store.db
        .select({ at: min(tasks.keptSince) })
        .from(tasks)
        .where(kept)
        .get()?.at;
      if (typeof statusAt === "number") planPurgeOf(identity, { statusAt, publicCall });
    }
    purgeNegotiations(identity);
    forgetPastCallers(store);
  };
