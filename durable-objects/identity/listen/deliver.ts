// Hands each event to one listener at a time, until one acknowledges it.

import { isInAudience } from "../../../src/protocol/conversation.ts";
import { type ListenEvent, SILENCE_MS, type Verdict } from "../../../src/protocol/listen.ts";
import type { Trust } from "../../../src/protocol/task-state.ts";
import { isoTime } from "../../../src/protocol/time.ts";
import { logFault } from "../../runtime/log.ts";
import type { Settle } from "../../runtime/outbox.ts";
import type { Identity } from "../context.ts";
import { messageEvents, noticeEvents, sessionEvents } from "../messaging/events.ts";
import { TRUST_OF_STANDING } from "../provider/admit.ts";
import type { EventRow, NewEvent } from "./event-log.ts";
import { type Listener, presentListeners, save, send } from "./listeners.ts";
import { taskMessages } from "./task-messages.ts";

/** A feature that sends events: it calls `announce`, and is listed in `sourceOf`. */
export interface EventSource {
  /** The event's content, read when it is sent. Undefined keeps the event back. */
  describe(
    identity: Identity,
    event: EventRow,
  ):
    | Pick<ListenEvent, "text" | "parts" | "metadata" | "history" | "task_id" | "context_id" | "memo">
    | undefined;
  /** Applies what the handler said. Its last word shares a commit with the event's acknowledgement. */
  take(identity: Identity, event: EventRow, said: Verdict): void;
}

export const sourceOf = ({ type }: EventRow): EventSource =>
  ({
    "task.message": taskMessages,
    message: messageEvents,
    notification: noticeEvents,
    "session.message": sessionEvents,
  })[type];

/** The sender that stands for the identity's own operator. */
export const OPERATOR = "operator";

const LANE = "listen";

/** By the peer's list as it is now, so that withdrawing trust takes effect on what is already waiting. */
function trustOf({ peers }: Identity, sender: string): Trust | undefined {
  const standing = sender === OPERATOR ? "local" : (peers.get(sender).list ?? "stranger");
  return standing === "deny" ? undefined : TRUST_OF_STANDING[standing];
}

function eventFor(identity: Identity, listener: Listener, row: EventRow): ListenEvent | undefined {
  const trust = trustOf(identity, row.sender);
  if (!trust || !isInAudience(listener.from, trust)) return undefined;
  const content = sourceOf(row).describe(identity, row);
  const { aid } = identity.self.get();
  return (
    content && {
      type: row.type,
      to: aid,
      from: row.sender === OPERATOR ? aid : row.sender,
      from_name: identity.peers.get(row.sender).name ?? undefined,
      trust,
      thread: row.thread,
      message_id: row.messageId,
      received_at: isoTime(row.createdAt),
      attempt: row.failures + 1,
      ...content,
    }
  );
}

function fillWindow(identity: Identity, listener: Listener, leased: Set<number>): void {
  const { cursors } = identity.listening;
  if (listener.leases.length >= listener.window) return;
  for (const row of identity.events.readyAfter(cursors.get(listener.id) ?? 0)) {
    cursors.set(listener.id, row.id);
    const event = leased.has(row.id) ? undefined : eventFor(identity, listener, row);
    if (!event) continue;
    leased.add(row.id);
    listener.leases.push(row.id);
    save(listener);
    send(listener, { type: "event", id: row.id, event });
    if (listener.leases.length >= listener.window) return;
  }
}

function deliver(identity: Identity): void {
  const { store, outbox } = identity;
  const listeners = presentListeners(identity);
  const leased = new Set(listeners.flatMap(({ leases }) => leases));
  for (const listener of listeners) fillWindow(identity, listener, leased);
  // A listener may die without closing its socket, holding events that another could take.
  if (listeners.length > 1 && leased.size > 0 && outbox.dueAt(LANE) === undefined) {
    store
      .commit(() => planLook(identity, store.now() + SILENCE_MS))
      .catch((error) => logFault("look_not_planned", error));
  }
}

/** In a commit: once it has succeeded, fills every listener's window with what is new. */
export function deliverNew(identity: Identity): void {
  identity.store.afterCommit(() => deliver(identity));
}

/** The same, after a change to who may listen, or to which of the older events they may have. */
export function deliverAfresh(identity: Identity): void {
  identity.listening.cursors.clear();
  deliverNew(identity);
}

export function announce(identity: Identity, event: NewEvent): void {
  identity.events.add(event);
  deliverNew(identity);
}

export const isBeingHandled = (identity: Identity, thread: string): boolean =>
  presentListeners(identity).some(({ leases }) =>
    leases.some((id) => identity.events.find(id)?.thread === thread),
  );

/** The thread needs no handler any more. `canceled` also stops one that is at work on it. */
export function withdraw(identity: Identity, thread: string, canceled = false): void {
  if (!identity.events.hasThread(thread)) return;
  identity.events.clearThread(thread);
  if (!canceled) return;
  identity.store.afterCommit(() => {
    for (const listener of presentListeners(identity))
      if (listener.leases.length > 0) send(listener, { type: "canceled", thread });
  });
}

/** Makes sure that the waiting events are looked at again by `at`. */
export function planLook({ outbox }: Identity, at: number): void {
  if (at < (outbox.dueAt(LANE) ?? Number.POSITIVE_INFINITY)) outbox.schedule(LANE, "listen", {}, at);
}

export const lookAgain =
  (identity: Identity): Settle =>
  () => {
    identity.outbox.clear(LANE);
    if (presentListeners(identity).length === 0) return;
    const retryAt = identity.events.nextRetryAt();
    if (retryAt) planLook(identity, retryAt);
    deliverAfresh(identity);
  };
