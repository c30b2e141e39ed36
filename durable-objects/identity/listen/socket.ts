// A listener's socket, from its opening to its close. Each of these runs in a commit.

import { randomId } from "../../../src/protocol/crypto.ts";
import {
  CLOSE_BAD_FRAME,
  type Hello,
  type ListenerFrame,
  PING,
  PONG,
  readListenerFrame,
} from "../../../src/protocol/listen.ts";
import { REFUSAL_STATUS, Refusal } from "../../../src/protocol/refusal.ts";
import { isoTime } from "../../../src/protocol/time.ts";
import type { Credential } from "../../runtime/caller.ts";
import { backoffMs } from "../../runtime/outbox.ts";
import type { Identity, IdentityHandlers } from "../context.ts";
import { deliverAfresh, deliverNew, planLook, sourceOf } from "./deliver.ts";
import type { EventRow } from "./event-log.ts";
import {
  dismiss,
  isAccepted,
  LISTENER_TAG,
  type Listener,
  listenerOn,
  presentListeners,
  save,
  send,
} from "./listeners.ts";
import { claimsOf, whyNotServing } from "./local-calls.ts";

const MAX_LISTENERS = 32;

/** The Worker has run `listen.status` with the credential in this request. It is checked again on each use. */
export function acceptListener(identity: Identity, request: Request): Response {
  if (presentListeners(identity).length >= MAX_LISTENERS) {
    const error = new Refusal("unavailable", `An identity takes ${MAX_LISTENERS} listeners at most.`);
    return Response.json({ error }, { status: REFUSAL_STATUS[error.code] });
  }
  const { sockets, store } = identity;
  const credential = JSON.parse(request.headers.get("credential") ?? "") as Credential;
  const { 0: client, 1: socket } = new WebSocketPair();
  sockets.setWebSocketAutoResponse(new WebSocketRequestResponsePair(PING, PONG));
  sockets.acceptWebSocket(socket, [LISTENER_TAG]);
  const idle = { window: 0, from: "trusted" as const, claims: [], leases: [] };
  save({ socket, id: randomId(), credential, since: store.now(), ...idle });
  return new Response(null, { status: 101, webSocket: client });
}

/** A later hello replaces the first, which is how a listener that is about to stop declines more work. */
function greet(identity: Identity, before: Listener, hello: Hello): void {
  const { instance, window, from, serves } = hello;
  for (const other of presentListeners(identity))
    if (other.instance === instance && other.id !== before.id) dismiss(identity, other, 1001, "Replaced.");
  const listener = { ...before, instance, window, from, claims: claimsOf(before, hello) };
  save(listener);
  const declined = serves.flatMap(({ id }) => {
    const why = whyNotServing(identity, listener, id);
    return why ? { id, why } : [];
  });
  send(listener, { type: "ready", declined });
  // A handler that has just been started may well have been mended.
  if (window > 0) identity.events.hasten();
  deliverAfresh(identity);
}

type Report = Extract<ListenerFrame, { type: "progress" | "done" | "retry" }>;

function takeReport(identity: Identity, event: EventRow, report: Report): void {
  const { events, store } = identity;
  if (report.type === "retry") {
    const retryAt = store.now() + backoffMs(event.failures + 1);
    events.postpone(event, retryAt);
    planLook(identity, retryAt);
    return;
  }
  if (report.type === "done") events.remove(event.id);
  sourceOf(event).take(identity, event, report);
  // The thread's next event may be one that the cursors have passed.
  if (report.type === "done" && events.hasThread(event.thread)) identity.listening.cursors.clear();
}

/** A listener speaks only for events that it was sent. One that was withdrawn meanwhile takes nothing. */
function hearReport(identity: Identity, listener: Listener, report: Report): void {
  if (!listener.leases.includes(report.id)) return;
  const event = identity.events.find(report.id);
  if (event) takeReport(identity, event, report);
  if (report.type === "progress") return;
  identity.store.afterCommit(() =>
    save({ ...listener, leases: listener.leases.filter((id) => id !== report.id) }),
  );
  deliverNew(identity);
}

/** A listener's last words may be read after it has closed its socket, and they count. */
export function hearListener(identity: Identity, socket: WebSocket, message: string | ArrayBuffer): void {
  const listener = listenerOn(socket);
  if (!listener || listener.dismissed) return;
  const frame = typeof message === "string" ? readListenerFrame(message) : undefined;
  if (!frame) dismiss(identity, listener, CLOSE_BAD_FRAME, "The node could not read a frame.");
  if (!frame || !isAccepted(identity, listener)) deliverAfresh(identity);
  else if (frame.type === "hello") {
    if (socket.readyState === WebSocket.OPEN) greet(identity, listener, frame);
  } else if (frame.type === "answer") {
    const call = identity.listening.calls.get(frame.id);
    if (call?.listener === listener.id) call.settle(frame.answer);
  } else hearReport(identity, listener, frame);
}

export function loseListener(identity: Identity, listener: Listener): void {
  dismiss(identity, listener, 1011, "The connection failed.");
  deliverAfresh(identity);
}

export const listenHandlers = {
  "listen.status": (identity) => {
    const ids = identity.settings.get().config.modules.service.capabilities.map(({ id }) => id);
    const listeners = presentListeners(identity).map((listener) => ({
      since: isoTime(listener.since),
      from: listener.window > 0 ? listener.from : undefined,
      handling: listener.leases.length,
      serves: ids.filter((id) => !whyNotServing(identity, listener, id)),
    }));
    return { listeners, waiting: identity.events.size() };
  },
} satisfies IdentityHandlers;
