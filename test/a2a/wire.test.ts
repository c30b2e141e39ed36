import { afterAll, beforeAll, expect, test } from "vitest";
import { Agent, barePeer, newPrivateKey } from "../../src/client/index.ts";
import { MIB } from "../../src/protocol/bytes.ts";
import { IDENTITY_EXTENSION } from "../../src/protocol/card.ts";
import { type TestIdentity, TestNode } from "../support/node.ts";
import { startService } from "../support/service.ts";
import { bearing, rawRpc, remainingEvents, StockClient, say } from "../support/stock-client.ts";

let node: TestNode;
let agent: TestIdentity;

const OPEN = { inbound: { policy: "open" } };
const V1 = { "A2A-Version": "1.0" };
const AT_ONCE = { returnImmediately: true };

beforeAll(async () => {
  node = await TestNode.start();
  agent = await node.identity("agent", OPEN);
});

afterAll(async () => {
  await node.stop();
  expect(node.logs).toEqual([]);
});

const post = (path: string, body: string, type = "application/json") =>
  fetch(agent.url + path, { method: "POST", headers: { "Content-Type": type, ...V1 }, body });

test.each([
  { messageId: undefined },
  { messageId: "" },
  { role: undefined },
  { role: "agent" },
  { parts: undefined },
  { parts: [] },
  { parts: [{}] },
])("a message with %o is -32602 in both versions, and makes no task", async (fault) => {
  const modern = { ...say("Hello"), ...fault };
  const legacy = {
    kind: "message",
    messageId: "m",
    role: "user",
    parts: [{ kind: "text", text: "Hi" }],
    ...fault,
  };
  const before = await agent.run("task.list", {});
  for (const [method, message] of Object.entries({
    SendMessage: modern,
    SendStreamingMessage: modern,
    "message/send": legacy,
    "message/stream": legacy,
  })) {
    expect((await rawRpc(agent.url, method, { message })).error?.code, method).toBe(-32602);
  }
  expect((await post("rest/message:send", JSON.stringify({ message: modern }))).status).toBe(400);
  expect(await agent.run("task.list", {})).toEqual(before);
});

test.each([
  ["{", -32700],
  ["[]", -32600],
  ['{"jsonrpc":"1.0","id":1,"method":"GetTask"}', -32600],
  ['{"jsonrpc":"2.0","id":{},"method":"GetTask"}', -32600],
  ['{"jsonrpc":"2.0","id":1,"method":"constructor"}', -32601],
  ['{"jsonrpc":"2.0","id":1,"method":"GetTask","params":[]}', -32602],
  ['{"jsonrpc":"2.0","id":1,"method":"ListTasks","params":{"status":99}}', -32602],
])("the body %s is answered with %i", async (body, code) => {
  expect(await (await post("", body)).json()).toMatchObject({ error: { code } });
});

test.each([
  [undefined, "tasks/get", -32001],
  [undefined, "GetTask", -32001],
  ["0.3", "GetTask", -32601],
  ["1.0", "tasks/get", -32601],
  ["1.0.1", "GetTask", -32001],
  ["1.01", "GetTask", -32009],
  ["2.0", "GetTask", -32009],
])("under version %s, %s of an unknown task is %i", async (version, method, code) => {
  const byHeader = await rawRpc(agent.url, method, { id: "x" }, version ? { "A2A-Version": version } : {});
  const byQuery = await rawRpc(`${agent.url}?A2A-Version=${version ?? ""}`, method, { id: "x" });
  expect([byHeader.error?.code, byQuery.error?.code]).toEqual([code, code]);
});

test.each(["A2A-Extensions", "X-A2A-Extensions"])(
  "%s echoes the extensions that the node has",
  async (name) => {
    const { headers } = await rawRpc(
      agent.url,
      "ListTasks",
      {},
      { [name]: `urn:other, ${IDENTITY_EXTENSION}` },
    );
    expect(headers.get(name)).toBe(IDENTITY_EXTENSION);
  },
);

test("ProtoJSON's other spellings are read, and HTTP+JSON answers in the caller's content type", async () => {
  const message = { message_id: "m", role: 1, parts: [{ text: "Hi" }], task_id: "", unknown: true };
  const body = JSON.stringify({ message, configuration: { return_immediately: true, history_length: "1" } });
  const response = await post("rest/message:send", body, "application/a2a+json");
  expect(response.headers.get("content-type")).toBe("application/a2a+json");
  expect(await response.json()).toMatchObject({ task: { history: [{ messageId: "m", role: "ROLE_USER" }] } });
});

test("a body that is not declared JSON, or is too large, is refused by its HTTP status", async () => {
  const body = JSON.stringify({ message: say("Hello"), configuration: AT_ONCE });
  expect((await post("rest/message:send", body, "text/plain")).status).toBe(415);
  const api = `${agent.url.replace("/agents/", "/api/v1/agents/")}a2a.send`;
  expect((await fetch(api, { method: "POST", body })).status).toBe(415);
  expect((await post("", body.padEnd(2 * MIB + 1))).status).toBe(413);
});

test("signed peers cannot reach each other's tasks, even under the same message id", async () => {
  const [one, other] = [0, 1].map(() => new Agent(agent.url, barePeer(newPrivateKey()).credentials)) as [
    Agent,
    Agent,
  ];
  const message = say("Hello");
  const [{ id }, theirs] = [await one.send(message, AT_ONCE), await other.send(message, AT_ONCE)];
  expect(theirs.id).not.toBe(id);
  for (const method of ["GetTask", "CancelTask", "SubscribeToTask", "ListTaskPushNotificationConfigs"])
    await expect(other.rpc(method, { id, taskId: id })).rejects.toMatchObject({ code: "task_not_found" });
  await expect(other.send(say("More", { taskId: id }))).rejects.toMatchObject({ code: "task_not_found" });
  expect(await other.rpc("ListTasks", {})).toMatchObject({ tasks: [{ id: theirs.id }], totalSize: 1 });
});

test("a large task is kept in rows under 2 MB, and can still be ended when it is full", async () => {
  const large = await node.identity("large", OPEN);
  const client = await StockClient.connect(large.url, "JSON-RPC");
  const file = { raw: Buffer.alloc(1.49 * MIB, "postern").toString("base64") };
  const { id } = await client.start(say("", { parts: [file] }), { historyLength: 0 });
  const events = client.subscribe(id);
  await events.next();
  const addFile = () => client.start(say("", { parts: [file], taskId: id }), { historyLength: 0 });
  for (let added = 1; added < 8; added++) await addFile();
  await expect(addFile()).rejects.toThrow(/A task holds 16 MiB/);

  await large.run("task.message", { id, state: "completed", history: 0 });
  expect((await remainingEvents(events)).at(-1)).toBe("status COMPLETED");
  const { history = [] } = await client.get(id);
  expect(history.map(({ parts }) => parts[0]?.raw === file.raw)).toEqual(Array(8).fill(true));
  const sizes = await node.sql(
    large.aid,
    `SELECT max(length(sealed)) AS bytes FROM entries
     UNION ALL SELECT max(ifnull(length(opening), 0) + ifnull(length(closing), 0)) FROM tasks`,
  );
  expect(Math.max(...sizes.map(({ bytes }) => Number(bytes)))).toBeLessThan(1_900_000);
});

test("no failure shows a stack, the service's address or a token", async () => {
  const secret = "service-token-0123456789";
  const service = await startService(({ path, headers }, response) => {
    const leak = `${new Error("boom").stack} ${service.url} ${JSON.stringify(headers)}`;
    if (path === "/drop") return response.destroy();
    response.writeHead(Number(path.slice(1)), { "Content-Type": "application/json", Location: service.url });
    return response.end(path === "/200" ? leak : JSON.stringify({ error: leak }));
  });
  const answers = [];
  for (const fault of ["drop", "302", "400", "500", "200"]) {
    const endpoint = { url: `${service.url}/${fault}`, token_file: "token" };
    const leaky = await node.identity("leaky");
    await leaky.run("config.apply", {
      config: {
        inbound: { policy: "open", public_capabilities: [{ id: "skill" }] },
        modules: { service: { capabilities: [{ id: "skill", ...endpoint }] } },
        auto_reply: { ...endpoint, serves: "everyone" },
      },
      tokens: { token: secret },
    });
    // A 200 is a capability's result, whatever it holds; from a webhook this one is broken JSON.
    for (const part of fault === "200" ? [{ text: "Hi" }] : [{ text: "Hi" }, { data: { skill: "skill" } }]) {
      const answer = await rawRpc(leaky.url, "SendMessage", { message: say("", { parts: [part] }) });
      expect(answer.result).toMatchObject({ task: { status: { state: "TASK_STATE_FAILED" } } });
      answers.push(answer);
    }
  }
  answers.push(await rawRpc(agent.url, "GetTask", { id: "x" }, bearing(secret)));
  answers.push(await rawRpc(agent.url, "message/send", { message: { parts: [null] } }));
  await service.stop();

  expect(service.received[0]?.headers.authorization).toBe(`Bearer ${secret}`);
  const callbackTokens = service.received.map(({ headers }) => String(headers["x-anet-callback-token"]));
  for (const hidden of [secret, new URL(service.url).host, "boom", "    at ", "TypeError", ...callbackTokens])
    expect(JSON.stringify(answers)).not.toContain(hidden);
});
