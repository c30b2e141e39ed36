import assert from "node:assert/strict";
import { randomInt } from "node:crypto";
import { Agent } from "../../../src/client/index.ts";
import type { JsonObject } from "../../../src/protocol/json.ts";
import { TestNode } from "../../../test/support/node.ts";
import { startService } from "../../../test/support/service.ts";
import { callsPerSecond, SKILL } from "../load.ts";
import { type Benchmark, elapsedMs, type Figures, interleaved } from "../measure.ts";
import { echoProvider } from "../our-node.ts";

const PAGE = 50;
const REAL_CALLS = 200;
const ROUNDS = 101;

/** The caller's past: tasks whose content has been deleted, one a second from the start of 2020. */
const PAST_STARTS = Date.UTC(2020, 0, 1);

/** Copies the first task's row. The oldest page was canceled and shares a context; one in ten failed. */
const pastTasks = (count: number) => `
  WITH RECURSIVE past(i, at) AS (
    SELECT 1, ${PAST_STARTS} UNION ALL SELECT i + 1, at + 1000 FROM past WHERE i < ${count})
  INSERT INTO tasks (id, role, peer, context_id, skill, trust, created_at, state, state_seq, status_at,
    listed_at, public_call, content_bytes, spilled, notes, facts)
  SELECT printf('ix_%032x', i), role, peer, iif(i <= ${PAGE}, 'oldest', NULL), skill, trust, at,
    iif(i <= ${PAGE}, 'canceled', iif(i % 10, 'completed', 'failed')), state_seq, at, at, public_call, 0, 0, notes, facts
  FROM past, tasks WHERE n = 1`;

const FILTERS: Record<string, (size: number) => JsonObject> = {
  unfiltered: () => ({}),
  deep_page: (size) => ({ pageToken: `${PAST_STARTS + (size / 4) * 1000}.0` }),
  common_state: () => ({ status: "TASK_STATE_COMPLETED" }),
  rare_state: () => ({ status: "TASK_STATE_CANCELED" }),
  context: () => ({ contextId: "oldest" }),
  since: () => ({ statusTimestampAfter: new Date(PAST_STARTS).toISOString() }),
  // The worst case: a filter that was never used before, whose `totalSize` has to count every task.
  first_count: () => ({ statusTimestampAfter: new Date(randomInt(PAST_STARTS)).toISOString() }),
};

/** An identity with this many tasks of one caller, and the time of that caller's page under a filter. */
async function callerWith(size: number, node: TestNode, echoUrl: string) {
  const { provider, target } = await echoProvider(node, echoUrl);
  const caller = new Agent(target.url, target.credentials);
  await caller.call(SKILL, {});
  await node.sql(provider.aid, pastTasks(size - REAL_CALLS - 1));
  await node.evict(provider.aid);
  await callsPerSecond({ ...target, connections: 8, calls: REAL_CALLS });
  assert.equal((await caller.rpc("ListTasks", {})).totalSize, size);
  return (filter: (size: number) => JsonObject) =>
    elapsedMs(async () => {
      const { tasks } = await caller.rpc("ListTasks", { ...filter(size), pageSize: PAGE });
      assert.equal((tasks as unknown[]).length, PAGE);
    });
}

export default {
  description: "a ListTasks page of 50 among one caller's 1,000 and 100,000 tasks",
  async run() {
    const [node, echo] = await Promise.all([TestNode.start(), startService()]);
    try {
      const [few, many] = [await callerWith(1000, node, echo.url), await callerWith(100_000, node, echo.url)];
      const figures: Figures = {};
      for (const [name, filter] of Object.entries(FILTERS)) {
        const ms = await interleaved(ROUNDS, { few: () => few(filter), many: () => many(filter) });
        figures[`${name}_ms`] = ms.many;
        figures[`${name}_ratio`] = ms.many / ms.few;
      }
      return figures;
    } finally {
      await Promise.all([node.stop(), echo.stop()]);
    }
  },
} satisfies Benchmark;
