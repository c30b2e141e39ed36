import { sendNotice } from "../../../src/outbound/node-link.ts";
import { type Posted, pushEvent } from "../../../src/outbound/push.ts";
import { statusOf } from "../../../src/protocol/task-content.ts";
import { callObject } from "../../runtime/call-object.ts";
import { callerReach } from "../../runtime/env.ts";
import { backoffMs, type Settle } from "../../runtime/outbox.ts";
import { isInconclusive, signingAfresh } from "../as-peer.ts";
import type { Identity, IdentityJobs } from "../context.ts";
import { asPeer } from "../keys.ts";
import { pushes } from "../schema.ts";
import type { StoredTask } from "../tasks/task-table.ts";
import { eventsFor, idsOf, viewOf } from "../tasks/view.ts";
import { keyed, type Receiver, receiverOf } from "./push-receivers.ts";

/** With doubling waits, about four and a half hours. */
const MAX_ATTEMPTS = 16;
const ENTRIES_PER_RUN = 10;

function notifyPeer(identity: Identity, task: StoredTask, { config, peer }: Receiver): Promise<Posted> {
  const { env } = identity;
  const statusUpdate = { ...idsOf(task), status: statusOf(task.state, task.statusAt, undefined) };
  return signingAfresh<unknown>(identity, (self) =>
    peer === "local"
      ? callObject(env, task.peer, "a2a.changed", asPeer(self, task.notes.origin), { taskId: task.id })
      : sendNotice(config.url, { role: "peer", ...self }, { statusUpdate }, callerReach(env)),
  ).then(
    () => "taken",
    (error) => (isInconclusive(error) ? "failed" : "refused"),
  );
}

/** Returns how far the receiver has now been told, and whether the last post is worth another try. */
async function tell(identity: Identity, task: StoredTask, receiver: Receiver, sentSeq: number) {
  const { config, version } = receiver;
  const reach = callerReach(identity.env);
  if (receiver.peer || version === "0.3") {
    const posted = await (receiver.peer
      ? notifyPeer(identity, task, receiver)
      : pushEvent(config, version, { task: viewOf(identity, task) }, reach));
    return posted === "failed" ? { failed: true, sentSeq } : { failed: false, sentSeq: task.stateSeq };
  }
  const through = Math.min(sentSeq + ENTRIES_PER_RUN, task.stateSeq);
  for (const entry of identity.content.entriesAfter(task, sentSeq, through)) {
    for (const event of eventsFor(identity, task, [entry])) {
      // The config may have been deleted or changed while the last event was on its way.
      const current = receiverOf(identity, task, config.id);
      // An event that is refused, as a large artifact may be, does not cost the receiver those after it.
      if (current && (await pushEvent(current.config, version, event, reach)) === "failed")
        return { failed: true, sentSeq: entry.seq - 1 };
    }
  }
  return { failed: false, sentSeq: through };
}

export async function sendPushes(
  identity: Identity,
  job: IdentityJobs["push"],
  attempt: number,
): Promise<Settle> {
  const task = identity.tasks.numbered(job.task);
  const receiver = receiverOf(identity, task, job.id);
  if (!receiver) return () => {};
  const { failed, sentSeq } = await tell(identity, task, receiver, receiver.sentSeq);
  return () => {
    const willRetry = failed && attempt < MAX_ATTEMPTS;
    // A receiver that stays down forgoes what was due to it; later changes are still tried.
    const through = failed && !willRetry ? task.stateSeq : sentSeq;
    if (through > receiver.sentSeq)
      identity.store.db.update(pushes).set({ sentSeq: through }).where(keyed(task, job.id)).run();
    if (willRetry) return { retryInMs: backoffMs(attempt) };
    return through < identity.tasks.latest(task).stateSeq ? { retryInMs: 0 } : undefined;
  };
}
