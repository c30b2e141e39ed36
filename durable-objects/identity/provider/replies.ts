import { isVendorPeer } from "../../../src/protocol/anp/negotiation.ts";
import { randomId } from "../../../src/protocol/crypto.ts";
import { Refusal } from "../../../src/protocol/refusal.ts";
import { partsOf, type Reply, type WebhookReply } from "../../../src/protocol/reply.ts";
import { isSettled } from "../../../src/protocol/task-state.ts";
import type { Identity } from "../context.ts";
import { withdraw } from "../listen/deliver.ts";
import { kindOf } from "../messaging/posts.ts";
import { checkLine } from "../messaging/sessions.ts";
import { countUsage } from "../payments/metering.ts";
import { advance, type Change } from "../tasks/lifecycle.ts";
import type { StoredTask } from "../tasks/task-table.ts";
import { messageOn } from "../tasks/view.ts";

/** Words with no state mean that the provider is working; artifacts alone leave a working task's status be. */
function changeOf(task: StoredTask, reply: Reply, messageId?: string): Change {
  const parts = partsOf(reply);
  const statusStands = parts.length === 0 && task.state === "working";
  return {
    state: reply.state ?? (statusStands ? undefined : "working"),
    messages: parts.length > 0 ? [messageOn(task, "ROLE_AGENT", parts, messageId)] : undefined,
    notes: countUsage(task, reply.usage),
    artifacts: reply.artifacts?.map((artifact) => ({
      ...artifact,
      artifactId: artifact.artifactId ?? randomId(),
    })),
  };
}

/** The answer of a person or an agent, who may take days, so the task has no deadline after it. */
export function replyByHand(
  identity: Identity,
  task: StoredTask,
  reply: Reply,
  messageId?: string,
): StoredTask {
  if (task.skill) throw new Refusal("unsupported", "A capability call is answered by its service.");
  if (isVendorPeer(task.peer)) {
    throw new Refusal(
      "unsupported",
      "The vendor reads only the negotiation. Answer with: postern anp message --buyer",
    );
  }
  if (task.phase === "funding")
    throw new Refusal("conflict", `The payment of task ${task.id} is not held yet; try again in a moment.`);
  if (task.phase === "held") {
    throw new Refusal("forbidden", `The task waits for the operator: postern inbound approve ${task.id}`);
  }
  checkLine(identity, task, partsOf(reply));
  if (kindOf(task) && (reply.state || reply.artifacts))
    throw new Refusal("unsupported", `A session ends with: postern session close ${task.id}`);
  if (task.phase === "notified")
    throw new Refusal(
      "conflict",
      `The task is in the notify queue. Let it in with: postern notify ack ${task.id}`,
    );
  if (partsOf(reply).length === 0 && !reply.state && !reply.artifacts?.length) {
    throw new Refusal("bad_request", "Give text, parts, artifacts or a state.");
  }
  if (reply.state && isSettled(reply.state)) withdraw(identity, task.id);
  return advance(identity, task, { ...changeOf(task, reply, messageId), phase: "open" });
}

export function addWebhookReply(
  identity: Identity,
  task: StoredTask,
  { message, ...reply }: WebhookReply,
): StoredTask {
  if (message) {
    const facts = { "anet.bare_message": true };
    return advance(identity, task, { ...changeOf(task, { ...message, state: "completed" }), facts });
  }
  // A task that asks for input waits on its requester, no longer on the webhook's deadline.
  const phase = reply.state && isSettled(reply.state) ? "open" : undefined;
  return advance(identity, task, { ...changeOf(task, reply), phase });
}
