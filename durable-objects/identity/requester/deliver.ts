// The outbox job that carries a requester's messages to the provider.

import { type Link, NoAnswer } from "../../../src/outbound/link.ts";
import { type Message, type SendResponse, type Task, textOf } from "../../../src/protocol/a2a.ts";
import { Refusal } from "../../../src/protocol/refusal.ts";
import { isTerminal, stateOf, stateSeqOf } from "../../../src/protocol/task-state.ts";
import { MINUTE_MS } from "../../../src/protocol/time.ts";
import { backoffMs, type Settle } from "../../runtime/outbox.ts";
import type { Identity, IdentityJobs } from "../context.ts";
import { makesWayAt } from "../invoke/attempts.ts";
import { lane } from "../tasks/lanes.ts";
import { advance } from "../tasks/lifecycle.ts";
import type { StoredTask } from "../tasks/task-table.ts";
import { absorb } from "./absorb.ts";
import { endUndelivered, giveUp } from "./endings.ts";
import { isStock, overLink } from "./links.ts";
import { planSync, readRemote, withoutGap } from "./sync.ts";

export const deliveryBackoffMs = (attempt: number): number => backoffMs(attempt, 5 * MINUTE_MS);

/** However short a wait a busy provider names. */
const LEAST_WAIT_MS = 500;

export const DELIVERED = { "anet.delivery": "delivered", "anet.delivery_error": undefined };

type Deliver = IdentityJobs["deliver"];

/** The provider names the task and its context; an opening message names a context only to join it. */
function outgoing(identity: Identity, task: StoredTask, messageId: string): Message {
  const stored = identity.content
    .of(task)
    .history.find((message) => message.messageId === messageId && message.role === "ROLE_USER");
  if (!stored) throw new Error(`Task ${task.n} has lost a queued message.`);
  const { remote } = task.notes;
  return {
    ...stored,
    taskId: remote?.id,
    contextId: remote ? remote.contextId : (task.contextId ?? undefined),
  };
}

/** A bare message is a whole answer. */
const taskIn = (task: StoredTask, response: SendResponse): Task =>
  "task" in response
    ? response.task
    : {
        id: task.notes.remote?.id ?? task.id,
        history: [response.message],
        status: { state: "TASK_STATE_COMPLETED" },
      };

export function retryLater(
  identity: Identity,
  task: StoredTask,
  error: string,
  giveUpAt: number,
  waitMs: number,
) {
  if (task.facts["anet.delivery_error"] !== error)
    advance(identity, task, { facts: { "anet.delivery_error": error } });
  return { retryInMs: Math.max(1, Math.min(waitMs, giveUpAt - identity.store.now())) };
}

function settleSilence(
  identity: Identity,
  task: StoredTask,
  job: Deliver,
  attempt: number,
  silence: NoAnswer,
) {
  const unsent = (task.notes.unsent ?? 0) + (silence.mayHaveArrived ? 0 : 1);
  const mayHaveArrived = unsent < attempt;
  if (mayHaveArrived && isStock(task)) return void giveUp(identity, task, "connection_lost", silence.message);
  const giveUpAt =
    mayHaveArrived || task.notes.remote ? job.giveUpAt : Math.min(job.giveUpAt, makesWayAt(task));
  if (identity.store.now() < giveUpAt) {
    const noted = silence.mayHaveArrived ? task : identity.tasks.note(task, { unsent });
    return retryLater(identity, noted, silence.message, giveUpAt, deliveryBackoffMs(attempt));
  }
  if (mayHaveArrived || task.notes.remote) giveUp(identity, task, "timeout", silence.message);
  else endUndelivered(identity, task, "undeliverable", silence.message);
}

/** Over HTTPS, a signed request is also `unauthorized` when a copy of it has just acted. */
const provesNothing = (task: StoredTask, { code }: Refusal): boolean =>
  code === "bad_answer" ||
  code === "bad_json" ||
  (code === "unauthorized" && Boolean(task.notes.url) && !isStock(task));

function settleRefusal(identity: Identity, task: StoredTask, refusal: Refusal, unanswered: boolean): void {
  if (task.notes.remote && refusal.code !== "bad_answer") {
    // Only this message was refused. The provider's copy says what became of the task.
    const facts = { "anet.delivery": "undeliverable", "anet.delivery_error": refusal.message };
    const remote = { ...task.notes.remote, seq: 0, state: task.state };
    planSync(identity, advance(identity, task, { facts, notes: { remote, unsent: 0 } }), 0);
  } else if (unanswered || provesNothing(task, refusal)) {
    giveUp(identity, task, refusal.code, refusal.message);
  } else {
    endUndelivered(identity, task, refusal.code, refusal.message);
  }
}

function settleAnswer(identity: Identity, task: StoredTask, job: Deliver, remote: Task, unanswered: boolean) {
  const refused = !isStock(task) && stateOf(remote) === "rejected" && stateSeqOf(remote) === 0;
  const { "anet.retry_after_ms": wait, "anet.reason": stated } = remote.metadata ?? {};
  const retryAfterMs = typeof wait === "number" ? wait : 0;
  if (refused && task.notes.remote && retryAfterMs > 0 && identity.store.now() < job.giveUpAt) {
    return retryLater(
      identity,
      task,
      "The other side is busy.",
      job.giveUpAt,
      Math.max(retryAfterMs, LEAST_WAIT_MS),
    );
  }
  if (refused && task.notes.remote) {
    const why = textOf(remote.status.message?.parts ?? [])
      .slice(0, 500)
      .toWellFormed();
    return settleRefusal(
      identity,
      task,
      new Refusal("forbidden", why || "The message was refused."),
      unanswered,
    );
  }
  if (refused && unanswered) {
    // A refusal is stored nowhere, so the unanswered attempt may yet arrive and be admitted.
    const reason = typeof stated === "string" ? stated.slice(0, 64).toWellFormed() : "refused";
    return void giveUp(identity, task, reason, "The task was refused after an attempt that got no answer.");
  }
  const more =
    identity.outbox.pending(lane.messages(task)) > 1 || identity.outbox.pending(lane.cancel(task)) > 0;
  const reset = task.notes.unsent ? identity.tasks.note(task, { unsent: 0 }) : task;
  const absorbed = absorb(identity, reset, remote, {
    ...DELIVERED,
    ...(more && { "anet.delivery": "queued" }),
  });
  // The reply to a message can overtake its acknowledgement, and no push will tell of it again.
  const overtaken = (task.notes.remote?.seq ?? 0) > stateSeqOf(remote);
  planSync(identity, absorbed, overtaken ? 0 : undefined);
}

/** A slow call outlasts the link's patience. It is delivered all the same, and its provider will say so. */
function askBeforeGivingUp(identity: Identity, task: StoredTask, job: Deliver, link: Link, error: unknown) {
  const isLastChance =
    error instanceof NoAnswer && error.mayHaveArrived && identity.store.now() >= job.giveUpAt;
  if (!isLastChance || isStock(task) || task.notes.remote) throw error;
  return readRemote(identity, task, link, task.id).then(
    (found): SendResponse => ({ task: found }),
    () => Promise.reject(error),
  );
}

export async function deliverMessage(identity: Identity, job: Deliver, attempt: number): Promise<Settle> {
  const sending = identity.tasks.numbered(job.task);
  if (isTerminal(sending.state)) return () => {};
  const unanswered = attempt - 1 > (sending.notes.unsent ?? 0);
  const answer =
    unanswered && isStock(sending)
      ? new NoAnswer("The node restarted while it was sending.", true)
      : await overLink(identity, sending, async (link) => {
          const response = await link
            .send(outgoing(identity, sending, job.messageId), Boolean(sending.skill))
            .catch((error) => askBeforeGivingUp(identity, sending, job, link, error));
          return withoutGap(identity, sending, link, taskIn(sending, response));
        });
  return () => {
    const task = identity.tasks.latest(sending);
    if (isTerminal(task.state)) return;
    if (answer instanceof NoAnswer) return settleSilence(identity, task, job, attempt, answer);
    if (answer instanceof Refusal) return settleRefusal(identity, task, answer, unanswered);
    return settleAnswer(identity, task, job, answer, unanswered);
  };
}
