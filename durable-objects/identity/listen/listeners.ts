// The connected listeners. What must outlast hibernation is attached to each one's socket.
import type { ServiceAnswer } from "../../../src/outbound/service.ts";
import type { Audience } from "../../../src/protocol/config.ts";
import { CLOSE_UNAUTHORIZED, type NodeFrame, SILENCE_MS } from "../../../src/protocol/listen.ts";
import { outcomeOfFailure } from "../../../src/protocol/outcome.ts";
import { Refusal } from "../../../src/protocol/refusal.ts";
import type { Credential } from "../../runtime/caller.ts";
import { authenticate } from "../authenticate.ts";
import type { Identity } from "../context.ts";
import { checkStanding } from "../tenancy.ts";

export const LISTENER_TAG = "listener";

interface ListenerState {
  id: string;
  credential: Credential;
  since: number;
  instance?: string;
  window: number;
  from: Audience;
  /** One for each capability that it offers to serve; each call checks it against the config of the day. */
  claims: string[];
  /** The events that it was sent and has not answered for. They are free again once its socket is gone. */
  leases: number[];
  /** The node has closed the socket, and hears nothing more on it. */
  dismissed?: boolean;
}

export interface Listener extends ListenerState {
  socket: WebSocket;
}

/** What hibernation may forget. */
export class ListenerMemory {
  /** By listener, the event id up to which nothing is left for it, so that a backlog is read once. */
  readonly cursors = new Map<string, number>();
  /** The capability calls that await a listener's answer. */
  readonly calls = new Map<number, { listener: string; settle(answer: ServiceAnswer): void }>();
}

/** Undefined for a socket of another kind. */
export function listenerOn(socket: WebSocket): Listener | undefined {
  const state = (socket.deserializeAttachment() as { listener?: ListenerState } | null)?.listener;
  return state && { ...state, socket };
}

export function save({ socket, ...listener }: Listener): void {
  socket.serializeAttachment({ listener });
}

export const send = ({ socket }: Listener, frame: NodeFrame): void => socket.send(JSON.stringify(frame));

/** Its events are free for others, and whether its calls ran will never be known. */
export function dismiss({ listening }: Identity, listener: Listener, code: number, reason: string): void {
  if (listener.socket.readyState === WebSocket.OPEN) {
    save({ ...listener, dismissed: true });
    listener.socket.close(code, reason);
  }
  listening.cursors.clear();
  for (const call of listening.calls.values())
    if (call.listener === listener.id) call.settle(outcomeOfFailure("connection_lost"));
}

const heardAt = ({ sockets }: Identity, { socket, since }: Listener): number =>
  sockets.getWebSocketAutoResponseTimestamp(socket)?.getTime() ?? since;

/** Dismisses a listener whose credential no longer holds, or whose identity is suspended. */
export function isAccepted(identity: Identity, listener: Listener): boolean {
  try {
    checkStanding(identity, "listen.status", authenticate(identity, listener.credential));
    return true;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    dismiss(identity, listener, CLOSE_UNAUTHORIZED, "The listener's credentials are no longer accepted.");
    return false;
  }
}

/** Dismisses one that has fallen silent, too. */
function isPresent(identity: Identity, listener: Listener): boolean {
  if (listener.socket.readyState !== WebSocket.OPEN || !isAccepted(identity, listener)) return false;
  const silent = identity.store.now() - heardAt(identity, listener) > SILENCE_MS;
  if (silent) dismiss(identity, listener, 1001, "No ping came.");
  return !silent;
}

/** The one heard from last comes first, since it is the likeliest to be there still. */
export const presentListeners = (identity: Identity): Listener[] =>
  identity.sockets
    .getWebSockets(LISTENER_TAG)
    .flatMap((socket) => listenerOn(socket) ?? [])
    .filter((listener) => isPresent(identity, listener))
    .sort((one, other) => heardAt(identity, other) - heardAt(identity, one));
