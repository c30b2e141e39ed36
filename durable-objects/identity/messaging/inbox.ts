// A message's task completes once it is stored, so that its sender has a receipt after one exchange.

import { asc, eq, gt } from "drizzle-orm";
import { textOf } from "../../../src/protocol/a2a.ts";
import type { Identity, IdentityHandlers } from "../context.ts";
import { withdraw } from "../listen/deliver.ts";
import { tasks } from "../schema.ts";
import { advance } from "../tasks/lifecycle.ts";
import { planPurgeOf } from "../tasks/retention.ts";
import type { StoredTask } from "../tasks/task-table.ts";
import { idsOf, pageOf } from "../tasks/view.ts";
import { tellListeners } from "./events.ts";
import { openingOf, originOf } from "./posts.ts";
import { unread } from "./schema.ts";

/** Null keeps the content from retention. */
function keepSince({ store }: Identity, task: StoredTask, keptSince: number | null): void {
  store.db.update(tasks).set({ keptSince }).where(eq(tasks.n, task.n)).run();
}

export function putInInbox(identity: Identity, arrived: StoredTask): StoredTask {
  const task = advance(identity, arrived, { state: "completed" });
  identity.store.db.insert(unread).values({ task: task.n }).run();
  keepSince(identity, task, null);
  tellListeners(identity, task, "message");
  return task;
}

/** Returns whether it was in the inbox. Its retention period starts now. */
export function acknowledge(identity: Identity, id: string): boolean {
  const { store } = identity;
  const task = identity.tasks.find("provider", id);
  if (!task || !store.db.delete(unread).where(eq(unread.task, task.n)).returning().get()) return false;
  withdraw(identity, id);
  keepSince(identity, task, store.now());
  planPurgeOf(identity, { statusAt: store.now(), publicCall: false });
  return true;
}

function mailOf(identity: Identity, task: StoredTask) {
  const { messageId, parts, metadata } = openingOf(identity, task);
  const ids = { message_id: messageId, context_id: idsOf(task).contextId };
  return { ...originOf(task), ...ids, text: textOf(parts), parts, metadata };
}

export const inboxHandlers = {
  "inbox.list": (identity, { after, limit }) => {
    const rows = identity.store.db
      .select()
      .from(unread)
      .where(gt(unread.seq, after))
      .orderBy(asc(unread.seq))
      .limit(limit + 1)
      .all();
    const page = pageOf(
      rows.map(({ task }) => identity.tasks.numbered(task)),
      limit,
    );
    return {
      messages: page.map((task) => mailOf(identity, task)),
      next: rows.length > page.length ? rows[page.length - 1]?.seq : undefined,
    };
  },

  "inbox.ack": (identity, { ids }) => ({ acked: ids.filter((id) => acknowledge(identity, id)) }),
} satisfies IdentityHandlers;
