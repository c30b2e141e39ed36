// A session is its invitation's task. Accepting starts its time, and its lines are that task's messages.

import { sql } from "drizzle-orm";
import { DEFAULT_DELIVERY_MS } from "../../../src/operations/tasks.ts";
import type { Part } from "../../../src/protocol/a2a.ts";
import { SESSION_ENDS_AT } from "../../../src/protocol/post.ts";
import { Refusal } from "../../../src/protocol/refusal.ts";
import type { Entry } from "../../../src/protocol/task-content.ts";
import { isTerminal } from "../../../src/protocol/task-state.ts";
import { isoTime, MINUTE_MS, SECOND_MS } from "../../../src/protocol/time.ts";
import type { Identity, IdentityHandlers } from "../context.ts";
import { withdraw } from "../listen/deliver.ts";
import { requestCancel } from "../requester/delegate.ts";
import { giveUp } from "../requester/endings.ts";
import { tasks } from "../schema.ts";
import { lane } from "../tasks/lanes.ts";
import { advance, taskEnded } from "../tasks/lifecycle.ts";
import { ownTask } from "../tasks/own-tasks.ts";
import type { StoredTask } from "../tasks/task-table.ts";
import { viewOf } from "../tasks/view.ts";
import { isTheirs, tellListeners } from "./events.ts";
import { decline, listQueue, queuedTask } from "./notify.ts";
import { kindOf, postOf } from "./posts.ts";

/** How long an inviter waits for the invitee's node to end a session whose time is up. */
const GRACE_MS = MINUTE_MS;

const notASession = (id: string) => new Refusal("task_not_found", `${id} is not a session.`);

/** Before either side adds to a post: only a live session takes more, and only text. */
export function checkLine({ store }: Identity, task: StoredTask, parts: Part[]): void {
  const kind = kindOf(task);
  if (!kind) return;
  if (kind !== "session")
    throw new Refusal("unsupported", `A ${kind} takes no reply; answer with: postern send`);
  if (isTerminal(task.state)) throw taskEnded(task);
  if (task.state !== "working") throw new Refusal("conflict", `Session ${task.id} has not been accepted.`);
  // The alarm that ends it may be late. Only the invitee's clock counts.
  if (task.role === "provider" && store.now() >= Date.parse(String(task.facts[SESSION_ENDS_AT])))
    throw new Refusal("task_ended", `The time of session ${task.id} is up.`);
  if (parts.length === 0 || parts.some(({ text }) => text === undefined))
    throw new Refusal("unsupported", "A session carries text, and nothing else.");
}

const endSession = (identity: Identity, task: StoredTask, reason: string): StoredTask =>
  advance(identity, task, { state: "completed", facts: { "anet.reason": reason } });

export const expireSession = (identity: Identity, task: StoredTask): StoredTask =>
  task.role === "provider"
    ? endSession(identity, task, "session_expired")
    : giveUp(
        identity,
        task,
        "session_expired",
        "The other node did not end the session in time.",
        "canceled",
      );

function limitAsInviter(identity: Identity, task: StoredTask): void {
  const { outbox, store } = identity;
  const post = outbox.pending(lane.session(task)) === 0 ? postOf(identity, task) : undefined;
  if (post?.kind !== "session") return;
  const at = store.now() + post.ttl_seconds * SECOND_MS + GRACE_MS;
  outbox.schedule(lane.session(task), "expire", { task: task.n }, at);
}

/** Follows each change to a session, on either side. */
export function relaySession(identity: Identity, task: StoredTask, { messages = [] }: Entry): void {
  if (isTerminal(task.state)) {
    withdraw(identity, task.id);
    identity.outbox.clear(lane.session(task));
  } else if (task.state === "working") {
    if (task.role === "requester") limitAsInviter(identity, task);
    for (const line of messages)
      if (isTheirs(task, line)) tellListeners(identity, task, "session.message", line);
  }
}

function invitation(identity: Identity, id: string) {
  const task = queuedTask(identity, id);
  const post = postOf(identity, task);
  if (post?.kind !== "session") throw notASession(id);
  return { task, seconds: post.ttl_seconds };
}

function close(identity: Identity, task: StoredTask): StoredTask {
  if (isTerminal(task.state)) return task;
  if (task.role === "provider") {
    if (task.state === "working") return endSession(identity, task, "session_closed");
    throw new Refusal("conflict", `An invitation is declined with: postern session reject ${task.id}`);
  }
  if (task.state !== "working") return requestCancel(identity, task);
  // Behind the lines that have yet to leave, which an ordinary cancel would drop.
  const giveUpAt = identity.store.now() + DEFAULT_DELIVERY_MS;
  identity.outbox.add(lane.messages(task), "cancel", { task: task.n, sent: 1, giveUpAt });
  return task;
}

export const sessionHandlers = {
  "session.pending": (identity, page) => {
    const { entries, next } = listQueue(identity, page, sql`${tasks.facts} ->> '$."anet.kind"' = 'session'`);
    return { sessions: entries, next };
  },

  "session.accept": (identity, { id }) => {
    const { task, seconds } = invitation(identity, id);
    const endsAt = identity.store.now() + seconds * SECOND_MS;
    const live = advance(identity, task, {
      state: "working",
      phase: "open",
      notes: { approved: true },
      facts: { [SESSION_ENDS_AT]: isoTime(endsAt) },
    });
    identity.outbox.schedule(lane.deadline(live), "expire", { task: live.n }, endsAt);
    return viewOf(identity, live);
  },

  "session.reject": (identity, { id }) => decline(identity, invitation(identity, id).task),

  "session.close": (identity, { id }) => {
    const task = ownTask(identity, { id });
    if (kindOf(task) !== "session") throw notASession(id);
    return viewOf(identity, close(identity, task), { withoutContent: true });
  },
} satisfies IdentityHandlers;
