// The text tasks that wait for the identity's own agent, in the order in which their latest messages came.
import { asc, eq, gt, sql } from "drizzle-orm";
import { Refusal } from "../../../src/protocol/refusal.ts";
import type { Identity, IdentityHandlers } from "../context.ts";
import { offerToListeners } from "../listen/task-messages.ts";
import { arrivals } from "../schema.ts";
import type { StoredTask } from "../tasks/task-table.ts";
import { viewOf } from "../tasks/view.ts";

const SOCKET_TAG = "arrivals";

/** An arrival takes the id of its listeners' event, which is never given again, and so needs no counter. */
const lastArrival = ({ store }: Identity): number =>
  store.db.all<{ seq: number }>(sql`SELECT seq FROM sqlite_sequence WHERE name = 'events'`)[0]?.seq ?? 0;

const firstAfter = ({ store }: Identity, after: number) =>
  store.db.select().from(arrivals).where(gt(arrivals.seq, after)).orderBy(asc(arrivals.seq)).limit(1).get();

/** The socket says only that there is news; the Worker asks for it with its caller's credentials. */
function wake(socket: WebSocket): void {
  if (socket.readyState === WebSocket.OPEN) socket.send("arrived");
}

export function offerToAgent(identity: Identity, task: StoredTask, messageId: string): void {
  const { store, sockets } = identity;
  offerToListeners(identity, task, messageId);
  const seq = lastArrival(identity);
  store.db
    .insert(arrivals)
    .values({ seq, task: task.n })
    .onConflictDoUpdate({ target: arrivals.task, set: { seq } })
    .run();
  store.afterCommit(() => sockets.getWebSockets(SOCKET_TAG).forEach(wake));
}

export function forgetArrival({ store }: Identity, task: StoredTask): void {
  store.db.delete(arrivals).where(eq(arrivals.task, task.n)).run();
}

/** What came between the caller's last look and this socket wakes it at once. */
export function acceptArrivalWatcher(identity: Identity, query: URLSearchParams): Response {
  const { 0: client, 1: server } = new WebSocketPair();
  identity.sockets.acceptWebSocket(server, [SOCKET_TAG]);
  if (firstAfter(identity, Number(query.get("after")))) wake(server);
  return new Response(null, { status: 101, webSocket: client });
}

export const arrivalHandlers = {
  "inbound.next": (identity, { after, history }) => {
    if (after > lastArrival(identity))
      throw new Refusal(
        "bad_request",
        `This identity never gave the cursor ${after}. Start again without it.`,
      );
    const arrival = firstAfter(identity, after);
    if (!arrival) return { cursor: after };
    const task = viewOf(identity, identity.tasks.numbered(arrival.task), { historyLength: history });
    return { task, cursor: arrival.seq };
  },
} satisfies IdentityHandlers;
