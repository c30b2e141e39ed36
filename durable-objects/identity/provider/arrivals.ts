// The text tasks that wait for the identity's own agent, in the order in which their latest messages came.
import { asc, eq, gt } from "drizzle-orm";
import { Refusal } from "../../../src/protocol/refusal.ts";
import type { Identity, IdentityHandlers } from "../context.ts";
import { arrivals } from "../schema.ts";
import type { StoredTask } from "../tasks/task-table.ts";
import { viewOf } from "../tasks/view.ts";

const SOCKET_TAG = "arrivals";

/** Kept apart from the table, so that a number is never given again once its row has gone. */
const LAST_ARRIVAL = "last_arrival";

const lastArrival = ({ store }: Identity): number => store.read<number>(LAST_ARRIVAL) ?? 0;

const firstAfter = ({ store }: Identity, after: number) =>
  store.db.select().from(arrivals).where(gt(arrivals.seq, after)).orderBy(asc(arrivals.seq)).limit(1).get();

/** The socket says only that there is news; the Worker asks for it with its caller's credentials. */
function wake(socket: WebSocket): void {
  if (socket.readyState === WebSocket.OPEN) socket.send("arrived");
}

export function noteArrival(identity: Identity, task: StoredTask): void {
  const { store, sockets } = identity;
  const seq = lastArrival(identity) + 1;
  store.write(LAST_ARRIVAL, seq);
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
