import { eq } from "drizzle-orm";
import type { Entry } from "../../../src/protocol/task-content.ts";
import { isTerminal } from "../../../src/protocol/task-state.ts";
import type { Identity } from "../context.ts";
import { pushes } from "../schema.ts";
import { lane } from "../tasks/lanes.ts";
import type { StoredTask } from "../tasks/task-table.ts";
import { receiverOf } from "./push-receivers.ts";

/** One job for each receiver, which sends whatever that receiver has not had yet. `entry` is the latest change. */
export function queuePushes(identity: Identity, task: StoredTask, entry?: Entry): void {
  const { store, outbox } = identity;
  // A requester's node sends each message until it has the answer, which shows what that message changed.
  const isEcho = entry?.messages?.at(-1)?.role === "ROLE_USER" && !isTerminal(task.state);
  for (const { id, sentSeq } of store.db.select().from(pushes).where(eq(pushes.task, task.n)).all()) {
    if (isEcho && receiverOf(identity, task, id)?.peer) continue;
    const receiver = lane.push(task, id);
    if (sentSeq < task.stateSeq && outbox.pending(receiver) === 0)
      outbox.add(receiver, "push", { task: task.n, id });
  }
}
