// The notify queue: what waits for the agent as a summary, until it is acknowledged, deleted or expires.

import { and, desc, gte, lt, type SQL, sql } from "drizzle-orm";
import type { Input, Output } from "../../../src/operations/index.ts";
import { fetchHostedText } from "../../../src/outbound/hosted-text.ts";
import { type Part, textOf } from "../../../src/protocol/a2a.ts";
import { byteLength } from "../../../src/protocol/bytes.ts";
import { clip } from "../../../src/protocol/listing.ts";
import { DEFAULT_TTL_HOURS, feeOf, SUMMARY_LENGTH } from "../../../src/protocol/post.ts";
import { Refusal } from "../../../src/protocol/refusal.ts";
import { HOUR_MS, isoTime } from "../../../src/protocol/time.ts";
import { callerReach } from "../../runtime/env.ts";
import type { Identity, IdentityHandlers } from "../context.ts";
import { isPaid } from "../payments/settlement.ts";
import { turnAway } from "../provider/approvals.ts";
import { tasks } from "../schema.ts";
import { lane } from "../tasks/lanes.ts";
import { advance, taskEnded } from "../tasks/lifecycle.ts";
import type { StoredTask } from "../tasks/task-table.ts";
import { pageOf, viewOf } from "../tasks/view.ts";
import { moveOn } from "./arrive.ts";
import { tellListeners } from "./events.ts";
import { kindOf, openingOf, originOf, postOf } from "./posts.ts";

/** An inviter does not wait long for a live session. */
const INVITATION_MS = HOUR_MS;

const DEFAULT_TYPES = { message: "message", task: "task_request", session: "session_invite" };

/** When a notification's own time is up, wherever it waits. */
export const lapsesAt = ({ createdAt, notes }: StoredTask): number =>
  createdAt + (notes.ttlHours ?? Number.POSITIVE_INFINITY) * HOUR_MS;

export function putInQueue(identity: Identity, task: StoredTask): void {
  const { outbox, store } = identity;
  const waitMs = kindOf(task) === "session" ? INVITATION_MS : DEFAULT_TTL_HOURS * HOUR_MS;
  const expiresAt = task.notes.ttlHours ? lapsesAt(task) : store.now() + waitMs;
  outbox.schedule(lane.deadline(task), "expire", { task: task.n }, expiresAt);
  tellListeners(identity, task, "notification");
}

export function noticeOf(
  identity: Identity,
  task: StoredTask,
): Output<"notify.list">["notifications"][number] {
  const { parts } = openingOf(identity, task);
  const post = postOf(identity, task);
  return {
    ...originOf(task),
    kind: post?.kind ?? "task",
    ...(post?.kind === "notification"
      ? { type: post.type, summary: post.summary }
      : { type: DEFAULT_TYPES[post?.kind ?? "task"], summary: clip(textOf(parts), SUMMARY_LENGTH) }),
    bytes: byteLength(JSON.stringify(parts)),
    fee: feeOf(post),
    pulled: task.notes.pulled ?? false,
    expires_at: isoTime(identity.outbox.dueAt(lane.deadline(task)) ?? task.createdAt),
    ...(post?.kind === "session" && { ttl_seconds: post.ttl_seconds, metadata: post.metadata }),
  };
}

export function listQueue(
  identity: Identity,
  { since, before, limit }: Input<"session.pending">,
  only?: SQL,
) {
  const matches = and(
    sql`${tasks.phase} = 'notified'`,
    since ? gte(tasks.createdAt, Date.parse(since)) : undefined,
    before === undefined ? undefined : lt(tasks.n, before),
    only,
  );
  const candidates = identity.store.db
    .select()
    .from(tasks)
    .where(matches)
    .orderBy(desc(tasks.n))
    .limit(limit + 1)
    .all();
  const page = pageOf(candidates, limit);
  return {
    entries: page.map((task) => noticeOf(identity, task)),
    next: candidates.length > page.length ? page.at(-1)?.n : undefined,
  };
}

export function queuedTask({ tasks }: Identity, id: string): StoredTask {
  const task = tasks.find("provider", id);
  if (task && !task.phase && task.notes.approved !== undefined) throw taskEnded(task);
  if (task?.phase !== "notified") throw new Refusal("task_not_found", `${id} is not in the notify queue.`);
  return task;
}

export const decline = (identity: Identity, task: StoredTask) =>
  viewOf(identity, turnAway(identity, task, "declined"), { withoutContent: true });

/** The entry may have gone while its hosted text was fetched. */
function pull(identity: Identity, id: string, hosted: Part[] = []): Output<"notify.pull"> {
  const queued = queuedTask(identity, id);
  const task = queued.notes.pulled ? queued : identity.tasks.note(queued, { pulled: true });
  const parts = [...openingOf(identity, task).parts, ...hosted];
  return { ...noticeOf(identity, task), text: textOf(parts), parts };
}

export const notifyHandlers = {
  "notify.list": (identity, page) => {
    const { entries, next } = listQueue(identity, page);
    return { notifications: entries, next };
  },

  "notify.pull": (identity, { id }) => {
    const post = postOf(identity, queuedTask(identity, id));
    if (post?.kind !== "notification" || !post.content_url) return pull(identity, id);
    const { content_url: url, content_hash: hash } = post;
    return async () => {
      const text = await fetchHostedText(url, hash, callerReach(identity.env)).catch(async (error) => {
        if (!(error instanceof Refusal)) throw error;
        // The pull counts, or a sender could meet the minimum fee with one that nobody can earn.
        await identity.store.commit(() => pull(identity, id));
        const next = `Pull again later, or clear it and earn any fee with: postern notify ack ${id}`;
        throw new Refusal(error.code, `${error.message} ${next}`);
      });
      return identity.store.commit(() => pull(identity, id, [{ text }]));
    };
  },

  "notify.ack": (identity, { id }) => {
    const task = queuedTask(identity, id);
    const kind = kindOf(task);
    if (kind === "session")
      throw new Refusal("unsupported", `An invitation is answered with: postern session accept ${id}`);
    if (isPaid(task) && !task.notes.pulled)
      throw new Refusal("conflict", `A fee is earned by reading. First run: postern notify pull ${id}`);
    const acked = kind
      ? advance(identity, task, { state: "completed", notes: { approved: true } })
      : moveOn(identity, task, "deliver");
    return viewOf(identity, acked, { historyLength: 0 });
  },

  "notify.delete": (identity, { id }) => decline(identity, queuedTask(identity, id)),
} satisfies IdentityHandlers;
