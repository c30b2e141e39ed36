import { stubOf } from "../../durable-objects/runtime/call-object.ts";
import type { Task } from "../protocol/a2a.ts";
import { identitySuspended, Refusal, unauthorized } from "../protocol/refusal.ts";
import type { Frame } from "../protocol/task-content.ts";
import { isTerminal, stateOf, stateSeqOf, type TaskRole } from "../protocol/task-state.ts";
import type { Session } from "./request.ts";
import { socketMessages } from "./socket-messages.ts";

const MAX_FAILED_CONNECTS = 6;
const RECONNECT_MS = 50;

export const keyOf = (task: Task) => ({ id: task.id, role: task.metadata?.["anet.role"] as TaskRole });

function watchPath({ envelope: { credential } }: Session, task: Task, after: number): string {
  const query = new URLSearchParams({ ...keyOf(task), after: String(after) });
  if (credential.kind === "bearer" || credential.kind === "owner")
    query.set("credential", JSON.stringify(credential));
  return `/watch?${query}`;
}

/** A socket to the identity's object, which may hibernate while it is open. */
export async function connect({ env, objectName }: Session, path: string): Promise<WebSocket> {
  const url = `https://object${path}`;
  for (let failures = 0; failures < MAX_FAILED_CONNECTS; failures++) {
    // Each try takes a new stub, since one that has failed stays broken.
    const response = await stubOf(env, "task.read", objectName)
      .fetch(url, { headers: { Upgrade: "websocket" } })
      .catch(() => undefined);
    if (response?.webSocket) {
      response.webSocket.accept();
      return response.webSocket;
    }
    if (response?.status === 401) throw unauthorized();
    if (response?.status === 403) throw identitySuspended();
    await scheduler.wait(RECONNECT_MS * 2 ** failures);
  }
  throw new Refusal("unavailable", "The node lost sight of the task, which goes on; ask for it again.");
}

/**
 * Every change to a task after the state in which the caller has just been shown it, until it ends or
 * `until` (a signal, or milliseconds) says stop. A restart of the object loses none.
 */
export async function* watchTask(
  session: Session,
  task: Task,
  until: AbortSignal | number,
): AsyncGenerator<Frame> {
  const timeout = new AbortController();
  const signal = typeof until === "number" ? timeout.signal : until;
  const timer = typeof until === "number" ? setTimeout(() => timeout.abort(), until) : undefined;
  let seen = stateSeqOf(task);
  try {
    while (!signal.aborted) {
      for await (const text of socketMessages(
        await connect(session, watchPath(session, task, seen)),
        signal,
      )) {
        const frame = JSON.parse(text) as Frame;
        seen = stateSeqOf(frame);
        yield frame;
        if (isTerminal(stateOf(frame))) return;
      }
    }
  } finally {
    clearTimeout(timer);
  }
}
