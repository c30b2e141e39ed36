// The queries behind ListTasks, whose time must not grow with the caller's past.
import { and, desc, eq, gte, inArray, type SQL, sql } from "drizzle-orm";
import type { Input } from "../../../src/operations/index.ts";
import { fromWireState, STATES } from "../../../src/protocol/task-state.ts";
import type { Identity } from "../context.ts";
import { tasks } from "../schema.ts";
import { inContext } from "../tasks/filters.ts";
import type { StoredTask } from "../tasks/task-table.ts";
import { idsOf } from "../tasks/view.ts";
import { tallyKey } from "./tallies.ts";
import { countInState, countTasks } from "./task-counts.ts";

const latestFirst = (one: StoredTask, other: StoredTask): number =>
  other.statusAt - one.statusAt || other.n - one.n;

export function listTasks(identity: Identity, peer: string, request: Input<"a2a.list">) {
  const { contextId, status, statusTimestampAfter, pageToken, pageSize } = request;
  const states = status && status !== "TASK_STATE_UNSPECIFIED" ? [fromWireState(status)] : STATES;
  const since = statusTimestampAfter ? Date.parse(statusTimestampAfter) : 0;
  const [afterAt, afterN] = pageToken?.split(".").map(Number) ?? [];

  // The unary plus keeps SQLite off the caller's index when the context's is the narrow one.
  const scope: SQL | undefined = contextId
    ? and(inContext(contextId), sql`+${tasks.peer} = ${peer}`)
    : eq(tasks.peer, peer);
  // With the states spelled out, SQLite reads at most a page of each from the caller's index.
  const matches = and(scope, inArray(tasks.state, states), gte(tasks.listedAt, since));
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
        states.includes(task.state) &&
        task.statusAt >= since &&
        idsOf(task).contextId === (contextId ?? idsOf(task).contextId),
    );
  const runningOnPage = running.filter(
    ({ statusAt, n }) =>
      afterAt === undefined || statusAt < afterAt || (statusAt === afterAt && n < (afterN ?? 0)),
  );
  const countStored = () =>
    contextId
      ? countTasks(identity.store, matches)
      : states.reduce((sum, state) => sum + countInState(identity.store, peer, state, since), 0);
  const isFiltered = contextId || since > 0 || states !== STATES;
  const totalSize = isFiltered
    ? running.length + countStored()
    : identity.tallies.get(tallyKey.tasksOf(peer)).total;
  return { candidates: [...stored, ...runningOnPage].sort(latestFirst), totalSize };
}
