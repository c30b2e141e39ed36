// A seat's task ends on the job's word. The creator's approval only prompts the worker to ask, since a receipt
// would vouch for a payment. Its cancel can overtake the task or get lost, so the worker also asks once a day.
import type { Message } from "../../../src/protocol/a2a.ts";
import { LIVE_SEAT_STATES, REWARD_KEY, SEAT_KEY, type Seat } from "../../../src/protocol/job.ts";
import { Refusal } from "../../../src/protocol/refusal.ts";
import { isTerminal } from "../../../src/protocol/task-state.ts";
import { DAY_MS } from "../../../src/protocol/time.ts";
import { backoffMs, type Settle } from "../../runtime/outbox.ts";
import { askAsPeer } from "../as-peer.ts";
import type { Identity, IdentityJobs } from "../context.ts";
import { lane } from "../tasks/lanes.ts";
import { advance } from "../tasks/lifecycle.ts";
import type { StoredTask } from "../tasks/task-table.ts";
import { idsOf } from "../tasks/view.ts";
import { placeOfJob } from "./seat-tasks.ts";

/** A job whose node has been silent for this long is taken to be gone. */
const GIVE_UP_MS = 30 * DAY_MS;

export function watchSeat({ outbox, store }: Identity, task: StoredTask, inMs = DAY_MS): void {
  const now = store.now();
  outbox.schedule(lane.seatWatch(task), "seatWatch", { task: task.n, heardAt: now }, now + inMs);
}

/** The task with this message, if it is the creator's approval. */
export function withApproval(identity: Identity, task: StoredTask, message: Message): StoredTask | undefined {
  if (message.metadata?.[SEAT_KEY] !== "approved") return undefined;
  watchSeat(identity, task, 0);
  return advance(identity, task, { state: "working", messages: [{ ...message, ...idsOf(task) }] });
}

async function seatOf(identity: Identity, task: StoredTask): Promise<Seat | undefined> {
  try {
    const job = await askAsPeer(identity, placeOfJob(identity, task), "job.get", {
      id: String(task.notes.job),
    });
    return job.participants.find(({ worker }) => worker === identity.self.get().aid);
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

export async function lookAtSeat(
  identity: Identity,
  look: IdentityJobs["seatWatch"],
  attempt: number,
): Promise<Settle> {
  const seat = await seatOf(identity, identity.tasks.numbered(look.task));
  return () => {
    const task = identity.tasks.numbered(look.task);
    // An approval that came meanwhile has put a fresh look in the lane.
    if (isTerminal(task.state) || identity.outbox.attempts(lane.seatWatch(task)) === 0) return;
    if (LIVE_SEAT_STATES.some((live) => live === seat?.state)) return watchSeat(identity, task);
    if (!seat && identity.store.now() - look.heardAt < GIVE_UP_MS)
      return { retryInMs: backoffMs(attempt, DAY_MS) };
    advance(identity, task, {
      state: seat?.state === "approved" ? "completed" : "canceled",
      facts: { [SEAT_KEY]: seat?.state ?? "lapsed", [REWARD_KEY]: seat?.reward },
    });
  };
}
