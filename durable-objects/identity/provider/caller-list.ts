// The queries behind ListTasks, whose time must not grow with the caller's past.
import { and, count, desc, eq, gte, inArray, lt, type SQL, sql } from "drizzle-orm";
import type { Input } from "../../../src/operations/index.ts";
import { fromWireState, isTerminal, STATES, type State } from "../../../src/protocol/task-state.ts";
import type { Identity } from "../context.ts";
import { tasks } from "../schema.ts";
import { inContext } from "../tasks/filters.ts";
import type { StoredTask } from "../tasks/task-table.ts";
import { idsOf } from "../tasks/view.ts";
import { tallyKey } from "./tallies.ts";

const latestFirst = (one: StoredTask, other: StoredTask): number =>
  other.statusAt - one.statusAt || other.n - one.n;

const countOf = ({ store }: Identity, ...conditions: (SQL | undefined)[]): number =>
  store.db
    .select({ count: count() })
    .from(tasks)
    .where(and(...conditions))
    .get()?.count ?? 0;

/** An ended task never changes, so those that were counted once are not counted again while the object is awake. */
function countInState(identity: Identity, peer: string, state: State, since: number): number {
  const inState = and(eq(tasks.peer, peer), eq(tasks.state, state));
  if (!isTerminal(state)) return countOf(identity, inState, gte(tasks.listedAt, since));
  const counted = identity.endedCounts.ensure(`${peer} ${state} ${since}`, () => ({
    before: since,
    count: 0,
  }));
  // More may end in this very millisecond, so it is left out of what is remembered.
  const before = Math.max(identity.store.now(), counted.before);
  counted.count += countOf(
    identity,
    inState,
    gte(tasks.listedAt, counted.before),
    lt(tasks.listedAt, before),
  );
  counted.before = before;
  return counted.count + countOf(identity, inState, gte(tasks.listedAt, before));
}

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
      ? countOf(identity, matches)
      : states.reduce((sum, state) => sum + countInState(identity, peer, state, since), 0);
  const isFiltered = contextId || since > 0 || states !== STATES;
  const totalSize = isFiltered
    ? running.length + countStored()
    : identity.tallies.get(tallyKey.tasksOf(peer)).total;
  return { candidates: [...stored, ...runningOnPage].sort(latestFirst), totalSize };
}
