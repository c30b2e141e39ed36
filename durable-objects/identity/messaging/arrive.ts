// Where admitted text goes: to the operator, the notify queue, the inbox, or whoever answers tasks.
import type { Destination } from "../../../src/protocol/admission.ts";
import type { Identity } from "../context.ts";
import { holdTask } from "../provider/approvals.ts";
import { offerToResponder } from "../provider/auto-reply.ts";
import type { Phase } from "../schema.ts";
import { advance } from "../tasks/lifecycle.ts";
import type { StoredTask } from "../tasks/task-table.ts";
import { putInInbox } from "./inbox.ts";
import { putInQueue } from "./notify.ts";
import { kindOf, openingOf } from "./posts.ts";

export const PHASE_AT: Record<Destination, Phase> = { hold: "held", notify: "notified", deliver: "open" };

/** For a task that is in its destination's phase already. */
export function arrive(identity: Identity, task: StoredTask, destination: Destination): StoredTask {
  if (destination === "hold") holdTask(identity, task);
  else if (destination === "notify") putInQueue(identity, task);
  else if (kindOf(task) === "message") return putInInbox(identity, task);
  else offerToResponder(identity, task, openingOf(identity, task).messageId);
  return task;
}

/** For a task that has waited somewhere else. */
export function moveOn(identity: Identity, task: StoredTask, destination: Destination): StoredTask {
  const notes = { approved: destination === "deliver" };
  const moved = advance(identity, task, { state: "submitted", phase: PHASE_AT[destination], notes });
  return arrive(identity, moved, destination);
}
