import type { Task } from "../protocol/a2a.ts";
import { type Line, linesOf } from "../protocol/post.ts";
import { isTerminal, stateOf, stateSeqOf } from "../protocol/task-state.ts";
import type { IdentityClient } from "./client.ts";

const RECENT_LINES = 16;

export interface SessionNews {
  session: Task;
  /** What was said since the news before. */
  lines: Line[];
}

const omittedIn = ({ metadata }: Task): number => Number(metadata?.["anet.history_omitted"] ?? 0);

/** A session as it stands, and then each change as it happens, until it ends. */
export async function* followSession(
  me: IdentityClient,
  id: string,
  signal?: AbortSignal,
): AsyncGenerator<SessionNews> {
  let session = await me.run("task.get", { id }, signal);
  for (let seen = 0; ; ) {
    const lines = linesOf(session).slice(seen - omittedIn(session));
    seen += lines.length;
    yield { session, lines };
    if (isTerminal(stateOf(session))) return;
    session = await me.run(
      "task.wait",
      { id, after_seq: stateSeqOf(session), history: RECENT_LINES },
      signal,
    );
    if (omittedIn(session) > seen) session = await me.run("task.get", { id }, signal);
  }
}
