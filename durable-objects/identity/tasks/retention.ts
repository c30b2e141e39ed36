// Content and its salts go once their period is over. Evidence and the task's outcome stay.

import { inArray } from "drizzle-orm";
import { PUBLIC_CALL_DAYS } from "../../../src/protocol/config.ts";
import { DAY_MS, HOUR_MS } from "../../../src/protocol/time.ts";
import type { Settle } from "../../runtime/outbox.ts";
import { type Identity, PURGE_LANE } from "../context.ts";
import { releaseFiles } from "../files/uses.ts";
import { eraseNegotiations, firstClosedAt, negotiationsOf } from "../negotiation/erasure.ts";
import { forgetPastCallers } from "../provider/tallies.ts";
import { entries, pushes, tasks } from "../schema.ts";
import { KEPT, type Kept } from "./kept-content.ts";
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

const expiredLogs = (identity: Identity, retention: string) =>
  negotiationsOf(identity, cutoff(identity, retention, false));

/** How many tasks would lose their content, and how many negotiations their log, at once under this period. */
export function countExpired(identity: Identity, retention: string) {
  const counts = KEPT.map((kept) => kept.countUntil(identity, cutoff(identity, retention, kept.publicCall)));
  return {
    expiring: counts.reduce((sum, count) => sum + count),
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

function deleteContent(identity: Identity, numbers: number[]): void {
  const { db } = identity.store;
  db.delete(entries).where(inArray(entries.task, numbers)).run();
  db.delete(pushes).where(inArray(pushes.task, numbers)).run();
  releaseFiles(identity, numbers);
  const emptied = { opening: null, closing: null, spilled: false, contentBytes: 0, keptSince: null };
  db.update(tasks).set(emptied).where(inArray(tasks.n, numbers)).run();
}

/** Deletes what is due, and plans for what is not. Returns false if it had to stop short. */
function purgeDue(identity: Identity, { oldest, publicCall }: Kept): boolean {
  const until = cutoff(identity, retentionOf(identity), publicCall);
  for (let batch = 0; batch < BATCHES_PER_RUN; batch++) {
    const candidates = oldest(identity, BATCH);
    const due = candidates.filter(({ since, ended }) => ended && since <= until).map(({ n }) => n);
    if (due.length === 0) {
      const statusAt = Math.max(until + 1, Math.min(...candidates.map(({ since }) => since)));
      if (candidates.length > 0) planPurgeOf(identity, { statusAt, publicCall });
      return true;
    }
    deleteContent(identity, due);
  }
  return false;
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
    // Left to the alarm, so that a long purge lets other work in and gets fresh CPU time.
    if (!KEPT.every((kept) => purgeDue(identity, kept))) return planPurge(identity, store.now() + 1);
    purgeNegotiations(identity);
    forgetPastCallers(store);
  };
