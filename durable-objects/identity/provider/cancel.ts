import { Refusal } from "../../../src/protocol/refusal.ts";
import { isTerminal } from "../../../src/protocol/task-state.ts";
import type { Identity } from "../context.ts";
import { isBeingHandled } from "../listen/deliver.ts";
import { isPaid } from "../payments/settlement.ts";
import { lane } from "../tasks/lanes.ts";
import { advance } from "../tasks/lifecycle.ts";
import type { StoredTask } from "../tasks/task-table.ts";

export const notCancelable = (task: StoredTask): Refusal =>
  new Refusal("task_not_cancelable", `Task ${task.id} is ${task.state} already.`);

/** A paid call runs to its end, and a sender cannot take back what it offered for words being read or answered. */
function isBinding(task: StoredTask, reason: string): boolean {
  const isTakenUp = task.notes.meter ? task.state === "working" : task.notes.pulled;
  return isPaid(task) && Boolean(task.skill || (isTakenUp && reason === "canceled_by_requester"));
}

export function cancelTask(identity: Identity, task: StoredTask, reason: string): StoredTask {
  if (isTerminal(task.state)) throw notCancelable(task);
  if (isBinding(task, reason))
    throw new Refusal(
      "task_not_cancelable",
      `Task ${task.id} is paid for; it is charged only if it completes.`,
    );
  // A service that has the request cannot be stopped, so what it did is unknown.
  const dispatched =
    task.phase === "running" ||
    task.phase === "slow" ||
    identity.outbox.pending(lane.messages(task)) > 0 ||
    isBeingHandled(identity, task.id);
  const facts = { "anet.reason": reason, "anet.effect_status": dispatched ? "UNVERIFIED" : undefined };
  return advance(identity, task, { state: "canceled", facts });
}

export function cancelTasksOf(identity: Identity, peer: string): void {
  const waiting = identity.tasks.open("provider", peer);
  const running = identity.tasks.running().filter((task) => task.peer === peer);
  for (const task of [...running, ...waiting])
    if (!isBinding(task, "peer_denied")) cancelTask(identity, task, "peer_denied");
}
