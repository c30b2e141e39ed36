// The operator's and the agent's operations on the identity's tasks, in either role.

import { and, desc, eq, gte, isNull, lt, sql } from "drizzle-orm";
import type { Input } from "../../../src/operations/index.ts";
import { TEXT_SKILL } from "../../../src/protocol/card.ts";
import { Refusal } from "../../../src/protocol/refusal.ts";
import { partsOf } from "../../../src/protocol/reply.ts";
import { isTerminal, type TaskRole } from "../../../src/protocol/task-state.ts";
import type { Call } from "../../runtime/caller.ts";
import type { Identity, IdentityHandlers } from "../context.ts";
import { reachableFrom } from "../files/outgoing.ts";
import { cancelTask } from "../provider/cancel.ts";
import { replyByHand } from "../provider/replies.ts";
import { continueTask, forceCancel, requestCancel } from "../requester/delegate.ts";
import { tasks } from "../schema.ts";
import { checkStaysSealed } from "../sealing.ts";
import { inContext } from "./filters.ts";
import { checkMayContinue } from "./operators-tasks.ts";
import { isRepeat } from "./repeats.ts";
import type { StoredTask } from "./task-table.ts";
import { pageOf, viewOf } from "./view.ts";

export function ownTask({ tasks }: Identity, { id, role }: { id: string; role?: TaskRole }): StoredTask {
  const task = role ? tasks.find(role, id) : (tasks.find("requester", id) ?? tasks.find("provider", id));
  if (!task) throw new Refusal("task_not_found", `This identity has no task ${id}.`);
  return task;
}

/** A stranger's words reach the agent only once they have been let in, or by a pull. */
export const isUnapproved = ({ notes }: StoredTask): boolean => notes.approved === false && !notes.pulled;

const show = (identity: Identity, task: StoredTask, historyLength: number | undefined, call: Call) =>
  viewOf(identity, task, {
    historyLength,
    withoutContent: isUnapproved(task) && call.caller.role !== "operator",
  });

/** The oldest row that a list with `scan` looks at, if there are older ones. */
function scanEnd(identity: Identity, { scan, before = Infinity }: Input<"task.list">): number | undefined {
  const end = scan ? Math.min(before, identity.tasks.nextNumber()) - scan : 0;
  return end > 1 ? end : undefined;
}

function listTasks(identity: Identity, filter: Input<"task.list">): StoredTask[] {
  const { role, state, capability, peer, context_id, since, before, limit } = filter;
  const open = filter.open ?? (state && !isTerminal(state));
  const end = scanEnd(identity, filter);
  const matches = and(
    role && eq(tasks.role, role),
    state && eq(tasks.state, state),
    open === false ? isNull(tasks.phase) : undefined,
    capability ? (capability === TEXT_SKILL ? isNull(tasks.skill) : eq(tasks.skill, capability)) : undefined,
    peer ? eq(tasks.peer, peer) : undefined,
    context_id ? inContext(context_id) : undefined,
    since ? gte(tasks.createdAt, Date.parse(since)) : undefined,
    before === undefined ? undefined : lt(tasks.n, before),
    end === undefined ? undefined : gte(tasks.n, end),
    sql`coalesce(${tasks.phase}, '') NOT IN ('held', 'notified', 'funding')`,
    // Messages and sessions have lists of their own.
    context_id ? undefined : sql`${tasks.facts} ->> '$."anet.kind"' IS NULL`,
  );
  const select = (scope?: ReturnType<typeof and>) =>
    identity.store.db
      .select()
      .from(tasks)
      .where(and(scope, matches))
      .orderBy(desc(tasks.n))
      .limit(limit + 1)
      .all();
  if (!open) return select();

  // Running calls are in no index, but they are all recent.
  const oldestRunning = identity.tasks.running().at(0)?.n;
  const running = oldestRunning ? select(and(gte(tasks.n, oldestRunning), eq(tasks.phase, "running"))) : [];
  return [...running, ...select(sql`${tasks.phase} <> 'running'`)].sort((one, other) => other.n - one.n);
}

export const ownTaskHandlers = {
  "task.get": (identity, key, call) => show(identity, ownTask(identity, key), key.history, call),

  "task.wait": (identity, key, call) => show(identity, ownTask(identity, key), key.history, call),

  "task.read": (identity, { history, withoutContent, ...key }) =>
    viewOf(identity, ownTask(identity, key), { historyLength: history, withoutContent }),

  "task.list": (identity, filter, call) => {
    const candidates = listTasks(identity, filter);
    const page = pageOf(candidates, filter.limit);
    return {
      tasks: page.map((task) => show(identity, task, filter.history, call)),
      next: candidates.length > page.length ? page.at(-1)?.n : scanEnd(identity, filter),
    };
  },

  "task.message": (identity, { id, role, message_id, history, ...reply }, call) => {
    const task = ownTask(identity, { id, role });
    if (task.role === "requester") checkMayContinue(task, call.caller);
    checkStaysSealed(identity, task, reply);
    const author = task.role === "provider" ? "ROLE_AGENT" : "ROLE_USER";
    const parts = reachableFrom(identity, task.notes.url, partsOf(reply));
    const repeated = message_id && isRepeat(identity, task, { messageId: message_id, role: author, parts });
    const say = task.role === "provider" ? replyByHand : continueTask;
    return show(identity, repeated ? task : say(identity, task, reply, message_id), history, call);
  },

  "task.cancel": (identity, key, call) => {
    const task = ownTask(identity, key);
    if (task.notes.job && task.role === "requester")
      throw new Refusal(
        "task_not_cancelable",
        `The task is a seat of a job: postern jobs cancel ${task.notes.job}`,
      );
    const canceled =
      task.role === "provider"
        ? cancelTask(identity, task, "canceled_by_provider")
        : (key.force ? forceCancel : requestCancel)(identity, task);
    return show(identity, canceled, undefined, call);
  },
} satisfies IdentityHandlers;
