import assert from "node:assert/strict";
import { randomInt } from "node:crypto";
import { Agent } from "../../../src/client/index.ts";
import type { JsonObject } from "../../../src/protocol/json.ts";
import { TestNode } from "../../../test/support/node.ts";
import { PAST_STARTS, pastTasks } from "../../../test/support/past-tasks.ts";
import { startService } from "../../../test/support/service.ts";
import { callsPerSecond, SKILL } from "../load.ts";
import { type Benchmark, elapsedMs, growth } from "../measure.ts";
import { echoProvider } from "../our-node.ts";

const PAGE = 50;
const REAL_CALLS = 200;

type Filter = (size: number) => JsonObject;

/** Another time for each page, so that no count can be used again. */
const since = (size: number) => ({
  statusTimestampAfter: new Date(PAST_STARTS + randomInt(size * 100)).toISOString(),
});

const FILTERS: Record<string, Filter> = {
  unfiltered: () => ({}),
  deep_page: (size) => ({ pageToken: `${PAST_STARTS + (size / 4) * 1000}.0` }),
  common_state: () => ({ status: "TASK_STATE_COMPLETED" }),
  rare_state: () => ({ status: "TASK_STATE_CANCELED" }),
  context: () => ({ contextId: "oldest" }),
  since,
};

/** An identity with this many tasks of one caller, and that caller's reading of a page under a filter. */
async function callerWith(size: number, node: TestNode, echoUrl: string) {
  const { provider, target } = await echoProvider(node, echoUrl);
  const caller = new Agent(target.url, target.credentials);
  await caller.call(SKILL, {});
  await node.sql(provider.aid, pastTasks(size - REAL_CALLS - 1));
  await node.evict(provider.aid);
  await callsPerSecond({ ...target, connections: 8, calls: REAL_CALLS });
  assert.equal((await caller.rpc("ListTasks", {})).totalSize, size);
  return async (filter: Filter) => {
    const { tasks } = await caller.rpc("ListTasks", { ...filter(size), pageSize: PAGE });
    assert.equal((tasks as unknown[]).length, PAGE);
  };
}

export default {
  description: "a ListTasks page of 50 among one caller's 1,000 and 100,000 tasks",
  async run() {
    const [node, echo] = await Promise.all([TestNode.start(), startService()]);
    try {
      const [few, many] = [await callerWith(1000, node, echo.url), await callerWith(100_000, node, echo.url)];
      // The first filtered list counts the caller's whole past, once.
      const first_filtered_ms = await elapsedMs(() => many(since));
      return { first_filtered_ms, ...(await growth({ few, many }, FILTERS, (page, filter) => page(filter))) };
    } finally {
      await Promise.all([node.stop(), echo.stop()]);
    }
  },
} satisfies Benchmark;
