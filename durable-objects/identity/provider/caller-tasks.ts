// What a caller may do with the tasks that it sent. Another caller's task does not exist for it.
import { and, count, desc, eq, gte, isNotNull, type SQL, sql } from "drizzle-orm";
import type { Input } from "../../../src/operations/index.ts";
import { Refusal } from "../../../src/protocol/refusal.ts";
import { fromWireState } from "../../../src/protocol/task-state.ts";
import type { Caller } from "../../runtime/caller.ts";
import type { Identity, IdentityHandlers } from "../context.ts";
import { tasks } from "../schema.ts";
import { inContext } from "../tasks/filters.ts";
import type { StoredTask } from "../tasks/task-table.ts";
import { idsOf, pageOf, viewOf } from "../tasks/view.ts";
import { cancelTask } from "./cancel.ts";
import { tallyKey } from "./tallies.ts";

export function callersTask({ tasks }: Identity, id: string, caller: Caller): StoredTask {
  const task = tasks.find("provider", id);
  if (task?.peer !== caller.id) throw new Refusal("task_not_found", "Task not found.");
  return task;
}

const latestFirst = (one: StoredTask, other: StoredTask): number =>
  other.statusAt - one.statusAt || other.n - one.n;

function listTasks(identity: Identity, peer: string, request: Input<"a2a.list">) {
  const { contextId, status, statusTimestampAfter, pageToken, pageSize } = request;
  const state = status && status !== "TASK_STATE_UNSPECIFIED" ? fromWireState(status) : undefined;
  const since = statusTimestampAfter ? Date.parse(statusTimestampAfter) : undefined;
  const [afterAt, afterN] = pageToken?.split(".").map(Number) ?? [];

  const filters = and(
    state && eq(tasks.state, state),
    since === undefined ? undefined : gte(tasks.listedAt, since),
  );
  // The unary plus keeps SQLite off the caller's index when the context's is the narrow one.
  const scope: SQL | undefined = contextId
    ? and(inContext(contextId), sql`+${tasks.peer} = ${peer}`)
    : eq(tasks.peer, peer);
  const matches = and(scope, isNotNull(tasks.listedAt), filters);
  const onLaterPage = pageToken ? sql`(${tasks.listedAt}, ${tasks.n}) < (${afterAt}, ${afterN})` : undefined;
  const { db } = identity.store;
  const stored = db
    .select()
    .from(tasks)
    .where(and(matches, onLaterPage))
    .orderBy(desc(tasks.listedAt), desc(tasks.n))
    .limit(pageSize + 1)
    .all();

  // Running calls are in no index, so the same filters are applied to them here.
  const running = identity.tasks
    .running()
    .filter(
      (task) =>
        task.peer === peer &&
        task.state === (state ?? task.state) &&
        task.statusAt >= (since ?? 0) &&
        idsOf(task).contextId === (contextId ?? idsOf(task).contextId),
    );
  const runningOnPage = running.filter(
    ({ statusAt, n }) =>
      afterAt === undefined || statusAt < afterAt || (statusAt === afterAt && n < (afterN ?? 0)),
  );
  const totalSize =
    contextId || filters
      ? running.length + (db.select({ count: count() }).from(tasks).where(matches).get()?.count ?? 0)
      : identity.tallies.get(tallyKey.tasksOf(peer)).total;
  return { candidates: [...stored, ...runningOnPage].sort(latestFirst), totalSize };
}

export const callerHandlers = {
  "a2a.get": (identity, { id, historyLength }, { caller }) =>
    viewOf(identity, callersTask(identity, id, caller), { historyLength }),

  "a2a.cancel": (identity, { id }, { caller }) =>
    viewOf(identity, cancelTask(identity, callersTask(identity, id, caller), "canceled_by_requester")),

  "a2a.list": (identity, request, call) => {
    const { pageSize, historyLength, includeArtifacts } = request;
    // Anonymous tasks are never tallied by caller, so anonymous callers end here too.
    if (identity.tallies.get(tallyKey.tasksOf(call.caller.id)).total === 0) {
      call.leaveNoTrace();
      return { tasks: [], nextPageToken: "", pageSize, totalSize: 0 };
    }
    const { candidates, totalSize } = listTasks(identity, call.caller.id, request);
    const page = pageOf(candidates, pageSize);
    const last = candidates.length > page.length ? page.at(-1) : undefined;
    return {
      tasks: page.map((task) =>
        viewOf(identity, task, { historyLength, withoutArtifacts: !includeArtifacts }),
      ),
      nextPageToken: last ? `${last.statusAt}.${last.n}` : "",
      pageSize,
      totalSize,
    };
  },
} satisfies IdentityHandlers;
