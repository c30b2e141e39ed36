import { eq } from "drizzle-orm";
import type { Identity } from "../context.ts";
import { pushes } from "../schema.ts";
import { lane } from "../tasks/lanes.ts";
import type { StoredTask } from "../tasks/task-table.ts";

/** One job for each receiver, which sends whatever that receiver has not had yet. */
export function queuePushes({ store, outbox }: Identity, task: StoredTask): void {
  for (const { id, sentSeq } of store.db.select().from(pushes).where(eq(pushes.task, task.n)).all()) {
    const receiver = lane.push(task, id);
    if (sentSeq < task.stateSeq && outbox.pending(receiver) === 0)
      outbox.add(receiver, "push", { task: task.n, id });
  }
}
