// Who is told of a task's changes, as stored.
import { and, asc, eq } from "drizzle-orm";
import type { A2aVersion, PushConfig } from "../../../src/protocol/a2a.ts";
import type { Identity } from "../context.ts";
import { pushes } from "../schema.ts";
import type { StoredTask } from "../tasks/task-table.ts";

export interface Receiver {
  config: PushConfig & { id: string };
  version: A2aVersion;
  /** The requester is a Postern identity: it gets one signed notice, and reads the task itself. */
  peer?: "local" | "remote";
}

export const keyed = (task: StoredTask, id: string) => and(eq(pushes.task, task.n), eq(pushes.id, id));

export const receiversOf = ({ store, self }: Identity, task: StoredTask) =>
  store.db
    .select()
    .from(pushes)
    .where(eq(pushes.task, task.n))
    .orderBy(asc(pushes.id))
    .all()
    .map(({ sealed, sentSeq }) => ({
      ...self.get().vault.open<Receiver>(`push:${task.id}`, sealed),
      sentSeq,
    }));

/** Without an id, the task's first. */
export const receiverOf = (identity: Identity, task: StoredTask, id: string | undefined) =>
  receiversOf(identity, task).find(({ config }) => config.id === (id ?? config.id));
