// Streams and waits are held in the Worker, over sockets that let the object hibernate.
import { type Entry, type Frame, statusOf } from "../../../src/protocol/task-content.ts";
import { isTerminal, type TaskRole } from "../../../src/protocol/task-state.ts";
import type { Credential } from "../../runtime/caller.ts";
import { identify } from "../authenticate.ts";
import type { Identity } from "../context.ts";
import type { StoredTask } from "./task-table.ts";
import { eventsFor, metadataOf } from "./view.ts";

const tagOf = (task: StoredTask): string => `task:${task.n}`;

/** Marks a socket that was opened with a token or an owner key, which can be withdrawn while it is open. */
const REVOCABLE = "revocable";

function send(identity: Identity, sockets: WebSocket[], task: StoredTask, entries: Entry[]): void {
  const frame: Frame = {
    events: eventsFor(identity, task, entries),
    status: statusOf(task.state, task.statusAt, undefined),
    metadata: metadataOf(identity, task),
  };
  const text = JSON.stringify(frame);
  for (const socket of sockets) {
    if (socket.readyState !== WebSocket.OPEN) continue;
    socket.send(text);
    if (isTerminal(task.state)) socket.close(1000);
  }
}

export function tellWatchers(identity: Identity, task: StoredTask, entry: Entry): void {
  identity.store.afterCommit(() => {
    const sockets = identity.sockets.getWebSockets(tagOf(task));
    if (sockets.length > 0) send(identity, sockets, task, [entry]);
  });
}

/** After a credential is withdrawn. The Worker connects again for each, and loses nothing if its own still holds. */
export function recheckWatchers({ store, sockets }: Identity): void {
  store.afterCommit(() => {
    for (const socket of sockets.getWebSockets(REVOCABLE))
      if (socket.readyState === WebSocket.OPEN) socket.close(1000);
  });
}

/** A watcher names the last change that it saw and first gets all that followed, so it can miss nothing. */
export function acceptWatcher(identity: Identity, query: URLSearchParams): Response {
  const credential = query.get("credential");
  const caller = credential ? identify(identity, JSON.parse(credential) as Credential) : undefined;
  if (credential && !caller) return new Response(null, { status: 401 });
  // Suspension closes the sockets, and the Worker then tries to connect again.
  if (identity.hosting.get().status === "suspended" && caller?.role !== "operator")
    return new Response(null, { status: 403 });
  const task = identity.tasks.find(query.get("role") as TaskRole, query.get("id") ?? "");
  if (!task) return new Response(null, { status: 404 });
  const { 0: client, 1: server } = new WebSocketPair();
  identity.sockets.acceptWebSocket(server, credential ? [tagOf(task), REVOCABLE] : [tagOf(task)]);
  const seen = Number(query.get("after"));
  if (task.stateSeq > seen) send(identity, [server], task, identity.content.entriesAfter(task, seen));
  return new Response(null, { status: 101, webSocket: client });
}
