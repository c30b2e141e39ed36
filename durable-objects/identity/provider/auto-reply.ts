import { askChatModel } from "../../../src/outbound/chat-model.ts";
import { callReplyWebhook, type WebhookAnswer } from "../../../src/outbound/reply-webhook.ts";
import { textOf } from "../../../src/protocol/a2a.ts";
import { type AutoReply, DEFAULT_CALLBACK_TIMEOUT_MS } from "../../../src/protocol/config.ts";
import { conversationOf, isInAudience } from "../../../src/protocol/conversation.ts";
import { outcomeOfFailure } from "../../../src/protocol/outcome.ts";
import { Refusal } from "../../../src/protocol/refusal.ts";
import type { WebhookReply } from "../../../src/protocol/reply.ts";
import { isSettled, isTerminal } from "../../../src/protocol/task-state.ts";
import type { Settle } from "../../runtime/outbox.ts";
import type { Identity, IdentityJobs } from "../context.ts";
import { isSealedTask } from "../sealing.ts";
import { lane } from "../tasks/lanes.ts";
import { advance } from "../tasks/lifecycle.ts";
import type { StoredTask } from "../tasks/task-table.ts";
import { viewOf } from "../tasks/view.ts";
import { TRUST_OF_STANDING } from "./admit.ts";
import { offerToAgent } from "./arrivals.ts";
import { endWith, recordLateResult, serviceCallFor, slowDown } from "./outcomes.ts";
import { addWebhookReply } from "./replies.ts";
import { spendReply } from "./reply-caps.ts";

/** Judged by the peer's list as it is now, so that withdrawing trust takes effect in mid-task. */
function responderFor(identity: Identity, task: StoredTask): AutoReply | undefined {
  const { settings, peers } = identity;
  const responder = settings.get().config.auto_reply;
  if (!responder || isSealedTask(identity, task)) return undefined;
  const { list } = peers.get(task.peer);
  const trust = task.trust === "local" ? task.trust : TRUST_OF_STANDING[list ?? "stranger"];
  return list !== "deny" && isInAudience(responder.serves, trust) ? responder : undefined;
}

/** A message that `auto_reply` does not answer stays in the inbox, for the identity's own agent. */
export function offerToResponder(identity: Identity, task: StoredTask, messageId: string): void {
  if (responderFor(identity, task))
    identity.outbox.add(lane.messages(task), "answer", { task: task.n, messageId });
  else offerToAgent(identity, task, messageId);
}

/** A task that the webhook leaves working must not stay so for ever. */
function awaitCallback(identity: Identity, task: StoredTask): void {
  const timeoutMs = identity.settings.get().config.auto_reply?.callback_timeout_ms;
  slowDown(identity, task, "expire", timeoutMs ?? DEFAULT_CALLBACK_TIMEOUT_MS);
}

/** A whole reply, in the webhook's response or in a callback. It completes the task unless it names a state. */
export function takeWebhookReply(identity: Identity, task: StoredTask, reply: WebhookReply): void {
  const { state = "completed" } = reply;
  if (!isTerminal(task.state)) {
    const replied = addWebhookReply(identity, task, { ...reply, state });
    // Progress does not move a deadline that is already set.
    if (replied.state === "working" && replied.phase !== "slow") awaitCallback(identity, replied);
  } else if (isTerminal(state)) {
    recordLateResult(identity, task, state === "completed" ? "OK" : "FAILED", reply);
  }
}

function settleAnswer(identity: Identity, task: StoredTask, answer: WebhookAnswer): void {
  if (answer === "accepted") {
    if (!isSettled(task.state)) awaitCallback(identity, task);
  } else if ("reply" in answer) {
    try {
      takeWebhookReply(identity, task, answer.reply);
    } catch (error) {
      if (!(error instanceof Refusal && error.code === "too_large")) throw error;
      endWith(identity, task, outcomeOfFailure("result_too_large"));
    }
  } else if (!isSettled(task.state)) {
    endWith(identity, task, answer);
  }
}

export async function answerTask(
  identity: Identity,
  job: IdentityJobs["answer"],
  attempt: number,
): Promise<Settle> {
  const { store, tasks } = identity;
  const queued = tasks.numbered(job.task);
  const responder = responderFor(identity, queued);
  if (!responder) {
    return () => {
      if (!isTerminal(tasks.latest(queued).state)) offerToAgent(identity, queued, job.messageId);
    };
  }
  // A second attempt means that the first was cut off, and the webhook may have acted on it.
  if (attempt > 1) return () => settleAnswer(identity, tasks.latest(queued), outcomeOfFailure("interrupted"));

  const task = await store.commit(() => {
    const current = tasks.latest(queued);
    if (isTerminal(current.state)) return current;
    const counted = spendReply(identity, current, responder);
    const stands = counted.state === "working" || isTerminal(counted.state);
    return stands ? counted : advance(identity, counted, { state: "working" });
  });
  if (isTerminal(task.state)) return () => {};

  const view = viewOf(identity, task);
  if (responder.model) {
    const call = serviceCallFor(identity, task, responder, null);
    const answer = await askChatModel(call, responder, conversationOf(view.history ?? []));
    return () => settleAnswer(identity, tasks.latest(task), answer);
  }
  const message = view.history?.findLast(
    ({ messageId, role }) => messageId === job.messageId && role === "ROLE_USER",
  );
  const body = { text: textOf(message?.parts ?? []), message, task: view };
  /** A streamed event has settled this turn, so nothing after it counts, not even a broken connection. */
  let turnIsOver = false;
  const answer = await callReplyWebhook(serviceCallFor(identity, task, responder, body), async (event) => {
    const replied = await store.commit(() => addWebhookReply(identity, tasks.latest(task), event));
    turnIsOver = isSettled(replied.state);
    return turnIsOver;
  });
  return () => {
    if (!turnIsOver) settleAnswer(identity, tasks.latest(task), answer);
  };
}
