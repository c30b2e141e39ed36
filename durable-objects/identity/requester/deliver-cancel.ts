// The outbox job that carries a requester's cancel to the provider.
import { NoAnswer } from "../../../src/outbound/link.ts";
import { Refusal } from "../../../src/protocol/refusal.ts";
import { isTerminal } from "../../../src/protocol/task-state.ts";
import type { Settle } from "../../runtime/outbox.ts";
import type { Identity, IdentityJobs } from "../context.ts";
import { lane } from "../tasks/lanes.ts";
import type { StoredTask } from "../tasks/task-table.ts";
import { absorb } from "./absorb.ts";
import { DELIVERED, deliveryBackoffMs, retryLater } from "./deliver.ts";
import { endUndelivered, giveUp } from "./endings.ts";
import { isStock, overLink } from "./links.ts";
import { planSync, readRemote } from "./sync.ts";

const RECHECK_MS = 500;

export async function deliverCancel(
  identity: Identity,
  job: IdentityJobs["cancel"],
  attempt: number,
): Promise<Settle> {
  const asked = identity.tasks.numbered(job.task);
  if (isTerminal(asked.state)) return () => {};
  // A cancel can overtake the message that it follows, so "no such task" means little until that has landed.
  const overtaking = !asked.notes.remote && identity.outbox.isRunning(lane.messages(asked));
  const mayHaveArrived = ({ notes }: StoredTask) => Boolean(notes.remote) || job.sent > (notes.unsent ?? 0);
  const remoteId =
    asked.notes.remote?.id ?? (mayHaveArrived(asked) && !isStock(asked) ? asked.id : undefined);
  const answer = await overLink(identity, asked, async (link) => {
    if (!remoteId) throw new Refusal("task_not_found", "The other side never had the task.");
    return link.cancel(remoteId).catch((error) => {
      if (error instanceof Refusal && error.code === "task_not_cancelable")
        return readRemote(identity, asked, link, remoteId);
      throw error;
    });
  });
  return () => {
    const task = identity.tasks.latest(asked);
    if (isTerminal(task.state)) return;
    if (!(answer instanceof Error)) return planSync(identity, absorb(identity, task, answer, DELIVERED));
    if (answer instanceof NoAnswer && identity.store.now() < job.giveUpAt) {
      return retryLater(identity, task, answer.message, job.giveUpAt, deliveryBackoffMs(attempt));
    }
    const absent =
      answer instanceof Refusal && (answer.code === "task_not_found" || answer.code === "unknown_agent");
    if (absent && overtaking) return { retryInMs: RECHECK_MS };
    // An attempt that got no answer may yet arrive, whatever the provider knows now.
    const end = mayHaveArrived(task) ? giveUp : endUndelivered;
    end(
      identity,
      task,
      "canceled_by_requester",
      absent ? "The task was canceled." : answer.message,
      "canceled",
    );
  };
}
