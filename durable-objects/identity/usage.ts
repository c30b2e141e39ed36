// What the identity uses of its node's plan, and which task a fault is about.
import { count, desc, gt } from "drizzle-orm";
import { ANONYMOUS, TASK_ID_PATTERN, taskReference } from "../../src/protocol/ids.ts";
import { isObject } from "../../src/protocol/json.ts";
import { DAY_MS, utcDay } from "../../src/protocol/time.ts";
import type { Call } from "../runtime/caller.ts";
import { SAVE_EVERY_ROWS } from "../runtime/row-meter.ts";
import type { Store } from "../runtime/store.ts";
import { usageOf } from "../runtime/usage.ts";
import type { Identity, IdentityHandlers } from "./context.ts";
import { tasks } from "./schema.ts";

/** What the cheapest task, a free call, writes before its content is purged. */
const ROWS_PER_TASK = 6;

export const outgoingWork = ({ outbox }: Identity): number =>
  outbox.backlog(["deliver", "cancel", "push", "answer", "retry", "announce", "keys", "moved"]);

/** A quiet identity sleeps after each call, before its count is saved; its latest tasks stand in for that. */
export function recoverRowCount(store: Store): void {
  const { db, meter } = store;
  const latest = db
    .select({ at: tasks.createdAt })
    .from(tasks)
    .orderBy(desc(tasks.n))
    .limit(Math.ceil(SAVE_EVERY_ROWS / ROWS_PER_TASK))
    .as("latest");
  const since = Math.max(meter.savedAt, utcDay(store.now()) * DAY_MS);
  const uncounted = db.select({ tasks: count() }).from(latest).where(gt(latest.at, since)).get();
  meter.add(ROWS_PER_TASK * (uncounted?.tasks ?? 0));
}

/** The task that a job's payload or an operation's input names, as a log may name it. */
export function taskIn(identity: Identity, subject: unknown): string | undefined {
  if (!isObject(subject)) return undefined;
  const named = subject.task ?? subject.taskId ?? subject.id;
  if (named === undefined) return taskIn(identity, subject.message);
  const task =
    typeof subject.task === "number"
      ? identity.tasks.numbered(subject.task)
      : (identity.tasks.find("provider", String(named)) ?? identity.tasks.find("requester", String(named)));
  if (task) return taskReference(task.id, task.peer);
  return TASK_ID_PATTERN.test(String(named)) ? taskReference(String(named), ANONYMOUS) : undefined;
}

/** It writes nothing, not even its nonce, so that it still answers when nothing can be written. */
function report(identity: Identity, _input: unknown, call: Call) {
  call.leaveNoTrace();
  return usageOf(identity.store, { outbox: outgoingWork(identity), stuck: identity.outbox.stuck() });
}

export const usageHandlers = {
  "identity.usage": report,
  "identity.meter": report,
} satisfies IdentityHandlers;
