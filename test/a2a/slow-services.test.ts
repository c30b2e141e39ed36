import { afterAll, beforeAll, expect, test } from "vitest";
import { observedState, stateOf, type Task, verifyTask } from "../../src/client/index.ts";
import { MIB } from "../../src/protocol/bytes.ts";
import { callPart } from "../../src/protocol/capability-call.ts";
import type { JsonObject } from "../../src/protocol/json.ts";
import { TestNode } from "../support/node.ts";
import { PATIENTLY } from "../support/patience.ts";
import { type Received, type Respond, serving, startService, type TestService } from "../support/service.ts";
import { nextEvent, remainingEvents, StockClient, say } from "../support/stock-client.ts";
import { callBack } from "../support/webhook.ts";

let node: TestNode;
let service: TestService;
const behaviours: Respond[] = [];

beforeAll(async () => {
  node = await TestNode.start();
  service = await startService((request, response) =>
    behaviours[Number(request.path.slice(1))]?.(request, response),
  );
});

afterAll(async () => {
  await Promise.all([node.stop(), service.stop()]);
  expect(node.logs).toEqual([]);
});

const accepting: Respond = (_, response) => response.writeHead(202).end();
const call = () => say("", { parts: [callPart({ skill: "render", args: {} })] });
const endOf = (task: Task) => [
  stateOf(task),
  task.metadata?.["anet.effect_status"],
  task.metadata?.["anet.reason"],
];

async function servedBy(respond = accepting, capability: JsonObject = {}, limits: JsonObject = {}) {
  const path = `/${behaviours.push(respond) - 1}`;
  const agent = await node.identity("agent", serving("render", service.url + path, { capability, limits }));
  const client = await StockClient.connect(agent.url, "JSON-RPC");
  const requests = () => service.received.filter((request) => request.path === path);
  /** Starts a call, and waits until the node has stored its 202. */
  const accepted = async () => {
    const { id } = await client.start(call());
    await agent.run("task.wait", { id, after_seq: 1 });
    return { id, request: requests().at(-1) as Received };
  };
  return { agent, client, requests, accepted };
}

test("progress reaches a subscriber, and the result completes the call with a receipt", async () => {
  const { client, accepted } = await servedBy();
  const { id, request } = await accepted();
  const events = client.subscribe(id);
  expect(await nextEvent(events)).toBe("task WORKING");
  await callBack(request, { status: "working", text: "Half way" });
  expect(await nextEvent(events)).toBe("status WORKING: Half way");
  expect(await callBack(request, { status: "OK", result: { frames: 24 } })).toEqual({
    status: 200,
    body: { late: false },
  });
  expect((await remainingEvents(events)).at(-1)).toBe("status COMPLETED");
  const task = await client.get(id);
  expect(observedState(task)).toBe('{"frames":24}');
  expect(verifyTask(task).covered).toEqual(["request", "result"]);
});

test.each([
  [{ status: "FAILED", error: "bad_scene" }, ["failed", "FAILED", "bad_scene"]],
  [{ status: "UNAVAILABLE" }, ["rejected", "UNAVAILABLE", "unavailable"]],
  [{ status: "UNVERIFIED" }, ["failed", "UNVERIFIED", "backend_failed"]],
])("the report %j ends the call as %j", async (report, end) => {
  const { client, accepted } = await servedBy();
  const { id, request } = await accepted();
  await callBack(request, report);
  expect(endOf(await client.get(id))).toEqual(end);
});

test("a callback may overtake its 202", async () => {
  const { client } = await servedBy(async (request, response) => {
    await callBack(request, { status: "working" });
    await callBack(request, { status: "OK", result: "early" });
    accepting(request, response);
  });
  expect(observedState(await client.send(call()))).toBe("early");
});

test("a wrong token, another call's token or a bad report changes nothing", async () => {
  const { client, accepted } = await servedBy(accepting, {}, { per_caller_inflight: 2 });
  const [one, other] = [await accepted(), await accepted()];
  const before = await client.get(one.id);
  for (const token of ["wrong", other.request.headers["x-anet-callback-token"]])
    expect((await callBack(one.request, { status: "OK" }, token)).status).toBe(401);
  expect((await callBack(one.request, { status: "done" })).status).toBe(400);
  expect((await callBack(one.request, { status: "OK", result: "x".repeat(MIB + 1) })).status).toBe(413);
  expect(await client.get(one.id)).toEqual(before);
});

test("endless progress is cut off, and leaves room for the result", async () => {
  const { agent, client, accepted } = await servedBy();
  const { id, request } = await accepted();
  await node.sql(agent.aid, "UPDATE tasks SET state_seq = 1000");
  expect((await callBack(request, { status: "working" })).status).toBe(200);
  expect((await callBack(request, { status: "working" })).status).toBe(413);
  await callBack(request, { status: "OK", result: "done" });
  expect(observedState(await client.get(id))).toBe("done");
});

test("a call with no callback fails at its deadline, and its late result is evidence, once", async () => {
  const { agent, client, requests } = await servedBy(accepting, { callback_timeout_ms: 100 });
  const task = await client.send(call());
  expect(endOf(task)).toEqual(["failed", "UNVERIFIED", "timeout"]);
  for (const _ of ["once", "again"])
    expect((await callBack(requests()[0] as Received, { status: "OK", result: "secret" })).body).toEqual({
      late: true,
    });
  expect(await client.get(task.id)).toEqual(task);
  const { records } = await agent.run("audit.list", { type: "anet.capability.late_result" });
  expect(records).toMatchObject([{ data: { effect_status: "OK" } }]);
  expect(JSON.stringify(records)).not.toContain("secret");
  expect(requests()).toHaveLength(1);
});

test("an idempotent call is tried again after a lost connection and a missed deadline, under one X-ANet-Call", async () => {
  const tries: Respond[] = [
    (_, response) => response.destroy(),
    accepting,
    (_, response) => response.end("third"),
  ];
  const { client, requests } = await servedBy((...exchange) => tries.shift()?.(...exchange), {
    idempotent: true,
    callback_timeout_ms: 100,
  });
  const task = await client.send(call());
  expect(observedState(task)).toBe("third");
  expect(requests().map(({ headers }) => headers["x-anet-call"])).toEqual([task.id, task.id, task.id]);
});

test("an idempotent call stays unknown when its retries find the service down", async () => {
  const statuses = [500, 503, 503];
  const { client, requests } = await servedBy(
    (_, response) => response.writeHead(statuses.shift() ?? 200).end(),
    { idempotent: true },
  );
  expect(endOf(await client.send(call()))).toEqual(["failed", "UNVERIFIED", "unavailable"]);
  expect(requests()).toHaveLength(3);
});

test("across a restart an accepted call keeps its slot and its token, and a cut-off idempotent one is retried", async () => {
  const slow = await servedBy();
  const { id, request } = await slow.accepted();
  const cutOff = await servedBy((_, response) => cutOff.requests().length > 1 && response.end("again"), {
    idempotent: true,
  });
  const interrupted = await cutOff.client.start(call());
  await expect.poll(cutOff.requests, PATIENTLY).toHaveLength(1);
  await node.restart();

  expect((await slow.client.start(call())).metadata?.["anet.reason"]).toBe("caller_busy");
  await callBack(request, { status: "OK", result: "done" });
  expect(observedState(await slow.client.get(id))).toBe("done");
  expect(stateOf(await slow.client.start(call()))).toBe("working");
  expect(observedState(await cutOff.agent.run("task.wait", { id: interrupted.id }))).toBe("again");
});
