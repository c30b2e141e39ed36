import { type Task, textOf } from "../protocol/a2a.ts";
import { isTerminal, stateOf, stateSeqOf } from "../protocol/task-state.ts";
import type { IdentityClient } from "./client.ts";

const RECENT_LINES = 16;

export interface SessionNews {
  session: Task;
  /** What was said since the news before. The first line of all is the invitation's. */
  lines: { mine: boolean; text: string }[];
}

const omittedIn = ({ metadata }: Task): number => Number(metadata?.["anet.history_omitted"] ?? 0);

/** A session as it stands, and then each change as it happens, until it ends. */
export async function* followSession(
  me: IdentityClient,
  id: string,
  signal?: AbortSignal,
): AsyncGenerator<SessionNews> {
  let session = await me.run("task.get", { id }, signal);
  const myRole = session.metadata?.["anet.role"] === "requester" ? "ROLE_USER" : "ROLE_AGENT";
  for (let seen = 0; ; ) {
    const fresh = session.history?.slice(seen - omittedIn(session)) ?? [];
    seen += fresh.length;
    yield {
      session,
      lines: fresh.map(({ role, parts }) => ({ mine: role === myRole, text: textOf(parts) })),
    };
    if (isTerminal(stateOf(session))) return;
    session = await me.run(
      "task.wait",
      { id, after_seq: stateSeqOf(session), history: RECENT_LINES },
      signal,
    );
    if (omittedIn(session) > seen) session = await me.run("task.get", { id }, signal);
  }
}
