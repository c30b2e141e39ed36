import type { ServerResponse } from "node:http";
import { afterAll, beforeAll, expect, test } from "vitest";
import { Agent, bearer, stateOf, type Task } from "../../src/client/index.ts";
import { MIB } from "../../src/protocol/bytes.ts";
import type { JsonObject } from "../../src/protocol/json.ts";
import { TestNode } from "../support/node.ts";
import { PATIENTLY } from "../support/patience.ts";
import { type Received, type Respond, startService, type TestService } from "../support/service.ts";
import {
  BINDINGS,
  type Binding,
  nextEvent,
  remainingEvents,
  StockClient,
  say,
} from "../support/stock-client.ts";
import { answerWith, callBack, sendEvent } from "../support/webhook.ts";

const TOKEN = "webhook-token-0123456789";

let node: TestNode;
let webhook: TestService;
const behaviours: Respond[] = [];

beforeAll(async () => {
  node = await TestNode.start();
  webhook = await startService((request, response) =>
    behaviours[Number(request.path.slice(1))]?.(request, response),
  );
});

afterAll(async () => {
  await Promise.all([node.stop(), webhook.stop()]);
  expect(node.logs).toEqual([]);
});

/** An open identity behind which the webhook does this, and a trusted guest of it. */
async function answeredBy(respond: Respond, settings: JsonObject = {}, binding: Binding = "JSON-RPC") {
  const path = `/${behaviours.push(respond) - 1}`;
  const agent = await node.identity("agent");
  await agent.run("config.apply", {
    config: {
      inbound: { policy: "open" },
      auto_reply: { url: webhook.url + path, token_file: "t", ...settings },
    },
    tokens: { t: TOKEN },
  });
  const { token } = await agent.run("guests.add", { name: "ada", list: "trust" });
  const requests = () => webhook.received.filter((request) => request.path === path);
  const firstRequest = async () => {
    await expect.poll(requests, PATIENTLY).not.toEqual([]);
    return requests()[0] as Received;
  };
  return {
    agent,
    token,
    requests,
    firstRequest,
    client: await StockClient.connect(agent.url, binding, token),
  };
}

const replying =
  (reply: unknown): Respond =>
  (_, response) =>
    answerWith(response, reply);
const accepting: Respond = (_, response) => response.writeHead(202).end();
const textsOf = (task: Task) => task.history?.map(({ parts }) => parts[0]?.text);
const endOf = (task: Task) => [
  stateOf(task),
  task.metadata?.["anet.effect_status"],
  task.metadata?.["anet.reason"],
];

test("the webhook gets the task, its caller and its own token, and plain text completes it", async () => {
  const { client, firstRequest } = await answeredBy((_, response) => response.end("Cześć"));
  const task = await client.send(say("Hello"));
  expect([stateOf(task), textsOf(task)]).toEqual(["completed", ["Hello", "Cześć"]]);
  const { headers, body } = await firstRequest();
  expect(headers).toMatchObject({
    authorization: `Bearer ${TOKEN}`,
    "x-anet-call": task.id,
    "x-anet-caller": "guest:ada",
    "x-anet-capability": "text.reply",
  });
  expect(JSON.parse(body)).toMatchObject({
    text: "Hello",
    message: task.history?.[0],
    task: { id: task.id, status: { state: "TASK_STATE_WORKING" } },
  });
});

test("it asks for input, gets the history with the next turn, and answers with artifacts", async () => {
  const artifacts = [{ artifactId: "booking", parts: [{ data: { room: 7 } }] }];
  const { client } = await answeredBy(({ body }, response) =>
    answerWith(
      response,
      JSON.parse(body).task.history.length < 3 ? { text: "Where?", state: "input-required" } : { artifacts },
    ),
  );
  const asked = await client.send(say("Book a room"));
  expect(stateOf(asked)).toBe("input-required");
  const ended = await client.send(say("Oslo", { taskId: asked.id }));
  expect(ended).toMatchObject({ artifacts, status: { state: "TASK_STATE_COMPLETED" } });
});

test.each(BINDINGS)(
  "a bare message reaches a blocking caller over %s in place of the task",
  async (binding) => {
    const { client, agent, token } = await answeredBy(replying({ message: { text: "Hi" } }), {}, binding);
    expect(await client.exchange(say("Hello"))).toMatchObject({
      message: { role: "ROLE_AGENT", parts: [{ text: "Hi" }] },
    });
    expect(textsOf(await new Agent(agent.url, bearer(token)).send(say("Hello")))).toEqual(["Hello", "Hi"]);
  },
);

test.each(BINDINGS)("a streamed reply reaches a caller over %s as it is written", async (binding) => {
  const { promise, resolve } = Promise.withResolvers<ServerResponse>();
  const { client } = await answeredBy((_, response) => resolve(response), {}, binding);
  const events = client.stream(say("Write"));
  expect([await nextEvent(events), await nextEvent(events)]).toEqual(["task SUBMITTED", "status WORKING"]);
  const response = await promise;
  for (const text of ["one", "two"]) {
    sendEvent(response, { artifacts: [{ artifactId: "essay", parts: [{ text }], append: text === "two" }] });
    expect(await nextEvent(events)).toBe(`artifact: ${text}`);
  }
  response.end();
  expect(await remainingEvents(events)).toEqual(["status COMPLETED"]);
});

test("a stream that asks for input ends its turn, and the node hangs up on it", async () => {
  const closed = Promise.withResolvers();
  const { client } = await answeredBy(({ body }, response) => {
    if (JSON.parse(body).text === "Oslo") return response.end("Booked");
    return sendEvent(response.on("close", closed.resolve), { text: "Where?", state: "input-required" });
  });
  const { id } = await client.send(say("Book a room"));
  expect(stateOf(await client.send(say("Oslo", { taskId: id })))).toBe("completed");
  await closed.promise;
});

const oversizeEvent: Respond = (_, response) => sendEvent(response, { text: "x".repeat(MIB) });
const oversizeStream: Respond = (_, response) => {
  sendEvent(response, { state: "working" });
  response.write(`: ${"x".repeat(1021)}\n`.repeat(8 * 1024));
};
const brokenStream: Respond = (_, response) => {
  sendEvent(response, { text: "Half" });
  response.write("\n", () => response.destroy());
};

test.each<[string, Respond, string]>([
  ["JSON of another shape", replying({ answer: "Hi" }), "bad_reply"],
  ["a bare message with artifacts", replying({ message: { text: "Hi" }, artifacts: [] }), "bad_reply"],
  ["a stream of garbage", (_, response) => sendEvent(response, "garbage"), "bad_reply"],
  ["over 1 MiB", (_, response) => response.end("x".repeat(MIB + 1)), "result_too_large"],
  ["an event over 1 MiB", oversizeEvent, "result_too_large"],
  ["a stream over 8 MiB", oversizeStream, "result_too_large"],
  ["a stream that breaks off", brokenStream, "connection_lost"],
])("a reply that is %s fails the task, with its effect unknown", async (_, respond, reason) => {
  const { client, requests } = await answeredBy(respond);
  expect(endOf(await client.send(say("Hello")))).toEqual(["failed", "UNVERIFIED", reason]);
  expect(requests()).toHaveLength(1);
});

test("a reply that the task has no room for fails it as too large", async () => {
  const { agent, client } = await answeredBy(
    replying({ text: "x".repeat(MIB / 2), state: "input-required" }),
  );
  const { id } = await client.send(say("Hello"));
  await node.sql(agent.aid, `UPDATE tasks SET content_bytes = ${15.75 * MIB}`);
  expect(endOf(await client.send(say("More", { taskId: id })))).toEqual([
    "failed",
    "UNVERIFIED",
    "result_too_large",
  ]);
});

test("after a 202 it reports progress and its answer by callback", async () => {
  const { client, firstRequest } = await answeredBy(accepting);
  const blocked = client.send(say("Research"));
  await callBack(await firstRequest(), { text: "Reading", state: "working" });
  await callBack(await firstRequest(), { text: "Found it" });
  expect(textsOf(await blocked)).toEqual(["Research", "Reading", "Found it"]);
});

test.each<[string, Respond, JsonObject]>([
  ["says nothing", () => {}, { timeout_ms: 1000 }],
  ["never calls back", accepting, { callback_timeout_ms: 100 }],
  ["leaves the task working", replying({ state: "working" }), { callback_timeout_ms: 100 }],
])("a task whose webhook %s times out, and a late answer is only evidence", async (_, respond, settings) => {
  const { agent, client, firstRequest } = await answeredBy(respond, settings);
  const task = await client.send(say("Hello"));
  expect(endOf(task)).toEqual(["failed", "UNVERIFIED", "timeout"]);
  expect((await callBack(await firstRequest(), { text: "Sorry" })).body).toEqual({ late: true });
  expect(await client.get(task.id)).toEqual(task);
  expect((await agent.run("audit.list", { type: "anet.capability.late_result" })).records).toHaveLength(1);
});

test("a task has no deadline while it waits on a person, and has one again once a callback resumes it", async () => {
  const { agent, client, firstRequest } = await answeredBy(replying({ state: "input-required" }), {
    callback_timeout_ms: 100,
  });
  const { id } = await client.send(say("Hello"));
  expect(await node.sql(agent.aid, "SELECT kind FROM jobs")).toEqual([]);
  await callBack(await firstRequest(), { state: "working" });
  expect(endOf(await agent.run("task.wait", { id }))).toEqual(["failed", "UNVERIFIED", "timeout"]);
});

test.each([
  [undefined, ["guest:ada"]],
  ["listed", ["guest:bob", "guest:ada"]],
  ["everyone", ["anonymous", "guest:bob", "guest:ada"]],
])("with serves set to %s it answers %j, and the others wait in the inbox", async (serves, callers) => {
  const { agent, client, requests } = await answeredBy(replying({ text: "Hi" }), { serves });
  for (const token of [undefined, (await agent.run("guests.add", { name: "bob" })).token])
    await (await StockClient.connect(agent.url, "JSON-RPC", token)).start(say("Hello"));
  await client.send(say("Hello"));
  await expect
    .poll(() => node.sql(agent.aid, "SELECT 1 FROM jobs WHERE kind = 'answer'"), PATIENTLY)
    .toEqual([]);
  expect(new Set(requests().map(({ headers }) => headers["x-anet-caller"]))).toEqual(new Set(callers));
  expect((await agent.run("task.list", { state: "submitted" })).tasks).toHaveLength(3 - callers.length);
});

test("a restart in mid-answer fails the task as interrupted, keeps what was said, and asks no second time", async () => {
  const { agent, client, requests } = await answeredBy(
    ({ body }, response) =>
      JSON.parse(body).text === "Wake"
        ? response.writeHead(202).end()
        : sendEvent(response, { text: "Half" }),
    { callback_timeout_ms: 1 },
  );
  const { id } = await client.start(say("Write"));
  await expect.poll(async () => textsOf(await client.get(id)), PATIENTLY).toEqual(["Write", "Half"]);
  await node.restart();
  // Ends the job's 30 s lease now; the next task's deadline then rings the alarm.
  await node.sql(agent.aid, "UPDATE jobs SET due_at = 1 WHERE kind = 'answer'");
  await client.start(say("Wake"));
  const task = await agent.run("task.wait", { id });
  expect([endOf(task), textsOf(task)]).toEqual([
    ["failed", "UNVERIFIED", "interrupted"],
    ["Write", "Half"],
  ]);
  expect(requests().filter(({ headers }) => headers["x-anet-call"] === id)).toHaveLength(1);
});
