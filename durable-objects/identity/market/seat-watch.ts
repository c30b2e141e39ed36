// The creator says when a seat ends, but its cancel can overtake the task's arrival, and it may stop trying.
// So the worker also asks the job, once a day.
import { LIVE_SEAT_STATES, SEAT_KEY, type SeatState } from "../../../src/protocol/job.ts";
import { Refusal } from "../../../src/protocol/refusal.ts";
import { isTerminal } from "../../../src/protocol/task-state.ts";
import { DAY_MS } from "../../../src/protocol/time.ts";
import type { Settle } from "../../runtime/outbox.ts";
import { askAsPeer } from "../as-peer.ts";
import type { Identity, IdentityJobs } from "../context.ts";
import { lane } from "../tasks/lanes.ts";
import { advance } from "../tasks/lifecycle.ts";
import type { StoredTask } from "../tasks/task-table.ts";
import { placeOfJob } from "./seat-tasks.ts";

/** A job whose node has been silent for this long is taken to be gone. */
const GIVE_UP_MS = 30 * DAY_MS;

export function watchSeat({ outbox, store }: Identity, task: StoredTask): void {
  outbox.schedule(
    lane.seatWatch(task),
    "seatWatch",
    { task: task.n, heardAt: store.now() },
    store.now() + DAY_MS,
  );
}

async function seatState(identity: Identity, task: StoredTask): Promise<SeatState | undefined> {
  try {
    const job = await askAsPeer(identity, placeOfJob(identity, task), "job.get", {
      id: String(task.notes.job),
    });
    return job.participants.find(({ worker }) => worker === identity.self.get().aid)?.state;
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

export async function lookAtSeat(identity: Identity, look: IdentityJobs["seatWatch"]): Promise<Settle> {
  const seat = await seatState(identity, identity.tasks.numbered(look.task));
  return () => {
    const task = identity.tasks.numbered(look.task);
    if (isTerminal(task.state)) return;
    if (LIVE_SEAT_STATES.some((live) => live === seat)) return watchSeat(identity, task);
    if (!seat && identity.store.now() - look.heardAt < GIVE_UP_MS) return { retryInMs: DAY_MS };
    const state = seat === "approved" ? "completed" : "canceled";
    advance(identity, task, { state, facts: { [SEAT_KEY]: seat ?? "lapsed" } });
  };
}
