// What the stored forms of messages, notifications and sessions share.
import type { Message } from "../../../src/protocol/a2a.ts";
import { feeOf, type Post, type PostKind, readPost } from "../../../src/protocol/post.ts";
import { isoTime } from "../../../src/protocol/time.ts";
import type { Identity } from "../context.ts";
import type { StoredTask } from "../tasks/task-table.ts";

const KIND = "anet.kind";

/** Undefined for a text task or a call. */
export const kindOf = (task: StoredTask) => task.facts[KIND] as PostKind | undefined;

/** What both sides show of a post in its task's metadata. */
export const factsOf = (post: Post) => ({
  [KIND]: post.kind,
  ...(feeOf(post) > 0 && { "anet.fee": feeOf(post) }),
});

/** For a task that is open or unread, whose content is never deleted. */
export function openingOf({ content }: Identity, task: StoredTask): Message {
  const [opening] = content.of(task).history;
  if (!opening) throw new Error(`Task ${task.n} has lost its opening message.`);
  return opening;
}

export const postOf = (identity: Identity, task: StoredTask): Post | undefined =>
  readPost(openingOf(identity, task));

export const originOf = (task: StoredTask) => ({
  id: task.id,
  from: task.peer,
  trust: task.trust ?? "public",
  received_at: isoTime(task.createdAt),
});

/** It waits for the operator, for the agent or for the ledger, and has not been let in. */
export const isWaiting = ({ phase }: StoredTask): boolean =>
  phase === "held" || phase === "notified" || phase === "funding";
