import { afterAll, beforeAll, describe, expect, test } from "vitest";
import type { Task } from "../../src/client/index.ts";
import { callPart } from "../../src/protocol/capability-call.ts";
import type { JsonObject } from "../../src/protocol/json.ts";
import { type TestIdentity, TestNode } from "../support/node.ts";
import { PAST_STARTS, pastTasks } from "../support/past-tasks.ts";
import { serving, startService, type TestService } from "../support/service.ts";
import { bearing, rawRpc, StockClient, say } from "../support/stock-client.ts";

let node: TestNode;
let service: TestService;
let agent: TestIdentity;

beforeAll(async () => {
  // The service never answers, so its calls stay running.
  [node, service] = await Promise.all([TestNode.start(), startService(() => {})]);
  agent = await node.identity("agent", serving("hang", service.url));
});

afterAll(async () => {
  await node.stop();
  await service.stop();
  expect(node.logs).toEqual([]);
});

test("an empty list has all its paging fields, in both bindings", async () => {
  const empty = { tasks: [], nextPageToken: "", pageSize: 50, totalSize: 0 };
  const { token } = await agent.run("guests.add", { name: "new" });
  for (const headers of [{}, bearing(token)]) {
    expect((await rawRpc(agent.url, "ListTasks", {}, headers)).result).toEqual(empty);
    expect(await (await fetch(`${agent.url}rest/tasks`, { headers })).json()).toEqual(empty);
  }
  expect(await (await StockClient.connect(agent.url, "JSON-RPC", token)).list()).toEqual(empty);
});

test.each([
  { pageSize: 0 },
  { pageSize: 101 },
  { pageToken: "x" },
  { status: "DONE" },
  { statusTimestampAfter: "soon" },
])("a list with %j is -32602", async (params) => {
  expect((await rawRpc(agent.url, "ListTasks", params)).error?.code).toBe(-32602);
});

test("totalSize is exact over thousands of ended tasks, from any time and after an eviction", async () => {
  const busy = await node.identity("busy");
  const client = await StockClient.connect(
    busy.url,
    "JSON-RPC",
    (await busy.run("guests.add", { name: "ada" })).token,
  );
  await client.start(say("Hi"));
  await node.sql(busy.aid, pastTasks(5000));
  const [stored] = await node.sql(
    busy.aid,
    "SELECT listed_at AS at FROM tasks WHERE state = 'completed' ORDER BY n LIMIT 1 OFFSET 1000",
  );
  const nearMark = [-1000, -1, 0, 1, 1000].map((ms) => Number(stored?.at) + ms);
  for (const since of [PAST_STARTS, ...nearMark, PAST_STARTS + 2_400_000]) {
    await node.evict(busy.aid);
    const [expected] = await node.sql(
      busy.aid,
      `SELECT count(*) AS tasks, sum(state = 'completed') AS completed FROM tasks WHERE status_at >= ${since}`,
    );
    const total = async (status?: string) =>
      (await client.list({ status, statusTimestampAfter: new Date(since).toISOString() })).totalSize;
    expect({ tasks: await total(), completed: await total("TASK_STATE_COMPLETED") }).toEqual(expected);
  }
});

describe.each(["JSON-RPC", "HTTP+JSON"] as const)("a list over %s", (binding) => {
  let client: StockClient;
  /** Latest status first. */
  let all: Task[];

  beforeAll(async () => {
    const { token } = await agent.run("guests.add", { name: binding === "JSON-RPC" ? "rpc" : "rest" });
    client = await StockClient.connect(agent.url, binding, token);
    const ids = [];
    for (let n = 0; n < 12; n++) ids.push((await client.start(say("Hi", { contextId: `c${n % 2}` }))).id);
    ids.push(
      (await client.start(say("", { contextId: "c0", parts: [callPart({ skill: "hang", args: {} })] }))).id,
    );
    for (const n of [7, 2, 9, 4, 0, 5, 3]) {
      const state = n % 3 ? "completed" : "input-required";
      await agent.run("task.message", {
        id: ids[n] ?? "",
        state,
        artifacts: [{ parts: [{ text: "Done" }] }],
      });
    }
    const tasks = await Promise.all(ids.toReversed().map((id) => client.get(id)));
    all = tasks.sort((one, other) => timeOf(other).localeCompare(timeOf(one)));
  });

  const timeOf = (task: Task | undefined) => task?.status.timestamp ?? "";

  async function expectPages(filter: JsonObject, expected: Task[]) {
    const listed = [];
    let pageToken = "";
    do {
      const page = await client.list({ ...filter, pageSize: 3, pageToken });
      expect(page.totalSize).toBe(expected.length);
      listed.push(...page.tasks.map(({ id }) => id));
      pageToken = page.nextPageToken;
    } while (pageToken);
    expect(listed).toEqual(expected.map(({ id }) => id));
  }

  test("pages through every combination of filters, latest status first, running calls included", async () => {
    for (const contextId of [undefined, "c0", "none"]) {
      for (const status of [
        undefined,
        "TASK_STATE_COMPLETED",
        "TASK_STATE_WORKING",
        "TASK_STATE_SUBMITTED",
      ]) {
        for (const since of [undefined, timeOf(all[3])]) {
          const matches = (task: Task) =>
            task.contextId === (contextId ?? task.contextId) &&
            task.status.state === (status ?? task.status.state) &&
            timeOf(task) >= (since ?? "");
          await expectPages({ contextId, status, statusTimestampAfter: since }, all.filter(matches));
        }
      }
    }
  });

  test("leaves artifacts out unless asked, and cuts history as asked", async () => {
    const filter = { status: "TASK_STATE_COMPLETED", pageSize: 1 };
    expect((await client.list(filter)).tasks[0]).not.toHaveProperty("artifacts");
    const [task] = (await client.list({ ...filter, includeArtifacts: true, historyLength: 0 })).tasks;
    expect([task?.artifacts?.length, task?.history]).toEqual([1, undefined]);
  });

  test("counts a task that ends after the last count, and finds one by its own context", async () => {
    const completed = async () => (await client.list({ status: "TASK_STATE_COMPLETED" })).totalSize;
    const before = await completed();
    const { id, contextId } = await client.start(say("One more"));
    await agent.run("task.message", { id, state: "completed" });
    expect([await completed(), await completed()]).toEqual([before + 1, before + 1]);
    expect(await client.list({ contextId })).toMatchObject({ tasks: [{ id }], totalSize: 1 });
  });
});
