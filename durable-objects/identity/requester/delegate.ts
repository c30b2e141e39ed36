// Starting, continuing and cancelling a task that another agent performs.

import type { Input } from "../../../src/operations/index.ts";
import { DEFAULT_DELIVERY_MS } from "../../../src/operations/tasks.ts";
import type { Message } from "../../../src/protocol/a2a.ts";
import { callPart, readCall } from "../../../src/protocol/capability-call.ts";
import { randomId } from "../../../src/protocol/crypto.ts";
import { deriveTaskId, ownContextId } from "../../../src/protocol/ids.ts";
import type { JsonObject } from "../../../src/protocol/json.ts";
import { requestCommitment } from "../../../src/protocol/receipt.ts";
import { Refusal } from "../../../src/protocol/refusal.ts";
import { partsOf, type Reply } from "../../../src/protocol/reply.ts";
import { isSettled, isTerminal } from "../../../src/protocol/task-state.ts";
import type { Call, Caller } from "../../runtime/caller.ts";
import type { Target } from "../agents.ts";
import type { Identity, IdentityHandlers } from "../context.ts";
import { reachableFrom } from "../files/outgoing.ts";
import { asLastAttempt } from "../invoke/attempts.ts";
import { checkLine } from "../messaging/sessions.ts";
import { evidenceName } from "../peer-book.ts";
import { notCancelable } from "../provider/cancel.ts";
import { withRecipient } from "../recipients.ts";
import type { TaskNotes } from "../schema.ts";
import { lane } from "../tasks/lanes.ts";
import { advance, openTask } from "../tasks/lifecycle.ts";
import { checkSameRequest } from "../tasks/repeats.ts";
import type { StoredTask } from "../tasks/task-table.ts";
import { messageOn, viewOf } from "../tasks/view.ts";
import { giveUp } from "./endings.ts";

export const QUEUED = { "anet.delivery": "queued" };

export function queueMessage(
  { outbox, store }: Identity,
  task: StoredTask,
  messageId: string,
  withinMs: number,
): void {
  outbox.add(lane.messages(task), "deliver", { task: task.n, messageId, giveUpAt: store.now() + withinMs });
}

export interface Opening {
  message: Message;
  contextId?: string;
  /** How long to keep trying a node that is down. */
  withinMs: number;
  facts?: JsonObject;
  notes?: Partial<TaskNotes>;
}

function openingOf(request: Input<"task.delegate">): Opening {
  const { capability, args = {}, message_id: messageId = randomId() } = request;
  const given = partsOf(request);
  const parts = capability ? [callPart({ skill: capability, args }), ...given] : given;
  const message: Message = { messageId, role: "ROLE_USER", parts };
  return { message, contextId: request.context_id, withinMs: request.deliver_within_ms };
}

/** Opens the task and queues its first message. A retry gets the task that it opened before. */
export function sendOpening(
  identity: Identity,
  target: Target,
  opening: Opening,
  call: Pick<Call, "origin"> & { caller: Pick<Caller, "role"> },
): StoredTask {
  if (target.id.startsWith("guest:"))
    throw new Refusal("bad_request", "A guest has no address to send a task to.");
  const { contextId = null } = opening;
  const message = { ...opening.message, parts: reachableFrom(identity, target.url, opening.message.parts) };
  const { messageId } = message;
  const { aid } = identity.self.get();
  const id = deriveTaskId(aid, target.id, messageId);
  const earlier = identity.tasks.find("requester", id);
  if (earlier) {
    checkSameRequest(identity, earlier, message);
    return earlier;
  }

  const salt = randomId();
  const task = openTask(identity, {
    id,
    message,
    role: "requester",
    peer: target.id,
    contextId: contextId === ownContextId(id) ? null : contextId,
    skill: readCall(message)?.skill ?? null,
    state: "submitted",
    phase: "open",
    salts: { sent: salt },
    facts: { ...QUEUED, ...opening.facts },
    notes: {
      ...opening.notes,
      origin: call.origin,
      request: requestCommitment(salt, message),
      url: target.url,
      ownCall: target.id === aid && call.caller.role === "operator",
      knownKeyEvents: identity.peers.keysOf(target.id)?.events.length,
    },
  });
  identity.chain.append("anet.delegation.sent", {
    task: id,
    peer: evidenceName(task.peer),
    skill: task.skill ?? undefined,
    request: task.notes.request,
  });
  queueMessage(identity, task, messageId, opening.withinMs);
  return task;
}

export function continueTask(
  identity: Identity,
  task: StoredTask,
  reply: Reply,
  messageId?: string,
): StoredTask {
  if (reply.state || reply.artifacts) {
    throw new Refusal(
      "bad_request",
      `Only a task's provider sets its state. To stop it: postern task cancel ${task.id}`,
    );
  }
  const parts = reachableFrom(identity, task.notes.url, partsOf(reply));
  if (parts.length === 0) throw new Refusal("bad_request", "Give text or parts.");
  checkLine(identity, task, parts);
  const isPaidText = task.notes.invocation && !task.skill;
  if (task.notes.purchase && !isPaidText && !isTerminal(task.state))
    throw new Refusal("unsupported", `A quote is answered with: postern pay ${task.id} [--reject]`);
  if (task.skill && !isSettled(task.state))
    throw new Refusal("unsupported", "A capability call takes no further messages.");
  if (identity.outbox.pending(lane.cancel(task)) > 0)
    throw new Refusal("conflict", `Task ${task.id} is being canceled, and takes no further messages.`);
  const message = messageOn(task, "ROLE_USER", parts, messageId);
  const state = isSettled(task.state) ? "working" : task.state;
  const continued = advance(identity, task, { state, messages: [message], facts: QUEUED });
  queueMessage(identity, continued, message.messageId, DEFAULT_DELIVERY_MS);
  return continued;
}

/** Messages that have not left yet never will. The task ends when its provider says so. */
export function requestCancel(identity: Identity, task: StoredTask): StoredTask {
  if (isTerminal(task.state)) throw notCancelable(task);
  const { outbox, store } = identity;
  if (outbox.pending(lane.cancel(task)) > 0) return task;
  const sent = outbox.attempts(lane.messages(task));
  outbox.clear(lane.messages(task));
  outbox.schedule(
    lane.cancel(task),
    "cancel",
    { task: task.n, sent, giveUpAt: store.now() + DEFAULT_DELIVERY_MS },
    store.now(),
  );
  return advance(identity, task, { facts: QUEUED, notes: asLastAttempt(task) });
}

/** For a provider that will not end the task. It may still do the work, and charge what was authorized. */
export function forceCancel(identity: Identity, task: StoredTask): StoredTask {
  if (isTerminal(task.state)) throw notCancelable(task);
  const why = "The task was canceled without its provider's word.";
  return giveUp(identity, task, "canceled_by_requester", why, "canceled");
}

export const delegateHandlers = {
  "task.delegate": (identity, request, call) =>
    withRecipient(identity, request.to, call.origin, (target) =>
      viewOf(identity, sendOpening(identity, target, openingOf(request), call)),
    ),
} satisfies IdentityHandlers;
