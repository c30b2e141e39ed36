// A filtered list's `totalSize`. An ended task never changes, so each is counted once and not again.
import { and, asc, count, eq, gte, lt, type SQL } from "drizzle-orm";
import { isTerminal, type State } from "../../../src/protocol/task-state.ts";
import { SECOND_MS } from "../../../src/protocol/time.ts";
import type { Store } from "../../runtime/store.ts";
import { tasks } from "../schema.ts";

/** How many of a caller's tasks had ended in some state before a time. */
type Mark = [at: number, before: number];

const TASKS_PER_MARK = 1000;
/** The object may next wake on a machine whose clock is behind, and no task may end before a mark. */
const CLOCK_SKEW_MS = 10 * SECOND_MS;

export const countTasks = ({ db }: Store, ...conditions: (SQL | undefined)[]): number =>
  db
    .select({ count: count() })
    .from(tasks)
    .where(and(...conditions))
    .get()?.count ?? 0;

const between = (from: number, until: number) => and(gte(tasks.listedAt, from), lt(tasks.listedAt, until));

/** Lists bring the marks up to date, so that calls pay nothing for them. */
function marksOf(store: Store, key: string, scope: SQL | undefined): Mark[] {
  const stored = store.read<Mark[]>(key) ?? [];
  const marks = [...stored];
  for (;;) {
    const [from, before] = marks.at(-1) ?? [0, 0];
    const at = store.db
      .select({ at: tasks.listedAt })
      .from(tasks)
      .where(and(scope, between(from + 1, store.now() - CLOCK_SKEW_MS)))
      .orderBy(asc(tasks.listedAt))
      .limit(1)
      .offset(TASKS_PER_MARK)
      .get()?.at;
    if (!at) break;
    marks.push([at, before + countTasks(store, scope, between(from, at))]);
  }
  if (marks.length > stored.length) store.write(key, marks);
  return marks;
}

/** The caller's stored tasks that have been in this state since a time or later. */
export function countInState(store: Store, peer: string, state: State, since: number): number {
  const scope = and(eq(tasks.peer, peer), eq(tasks.state, state));
  const marks = isTerminal(state) ? marksOf(store, `list_marks ${state} ${peer}`, scope) : [];
  const [first, last] = [marks.find(([at]) => at >= since), marks.at(-1)];
  if (!first || !last) return countTasks(store, scope, gte(tasks.listedAt, since));
  const betweenMarks = last[1] - first[1];
  return (
    countTasks(store, scope, between(since, first[0])) +
    betweenMarks +
    countTasks(store, scope, gte(tasks.listedAt, last[0]))
  );
}
