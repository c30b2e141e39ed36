// Local workerd has no quotas, so a trigger fails the write in the words that Cloudflare uses.
import { DrizzleQueryError } from "drizzle-orm";
import { afterAll, expect, test, vi } from "vitest";
import { logFault } from "../../durable-objects/runtime/log.ts";
import { Agent } from "../../src/client/index.ts";
import { taskReference } from "../../src/protocol/ids.ts";
import { asLaterStep, refusalOfLimit } from "../../src/protocol/platform-limits.ts";
import { Refusal } from "../../src/protocol/refusal.ts";
import { GENEROUS, peerOf, verdictOf } from "../support/calls.ts";
import { type TestIdentity, TestNode } from "../support/node.ts";
import { PATIENTLY } from "../support/patience.ts";
import { serving, startService } from "../support/service.ts";
import { hearFrom } from "./support.ts";

const QUOTA = "Exceeded allowed rows written in Durable Objects free tier.";
const FULL = "database or disk is full: SQLITE_FULL";

const [node, service, hook, down] = await Promise.all([
  TestNode.start(),
  startService(),
  startService(),
  startService((_request, response) => response.writeHead(503).end()),
]);

afterAll(() => Promise.all([node.stop(), service.stop(), hook.stop(), down.stop()]));

const provide = () => node.identity("provider", serving("work", service.url, { limits: GENEROUS }));

const failWrites = ({ aid }: TestIdentity, change: string, words: string) =>
  node.sql(aid, `CREATE TRIGGER fault BEFORE ${change} ON tasks BEGIN SELECT RAISE(ABORT, '${words}'); END`);

const rowsToday = async (identity: TestIdentity) =>
  (await identity.run("identity.usage", {})).rows_written_today;

test.each([
  [QUOTA, "until 00:00 UTC"],
  [FULL, "storage is full"],
])("'%s' is a 503 that says when to retry, and that the call did not run", async (words, cause) => {
  const provider = await provide();
  await failWrites(provider, "INSERT", words);
  const received = service.received.length;
  const message = { messageId: "1", role: "ROLE_USER", parts: [{ data: { skill: "work", args: {} } }] };
  const response = await fetch(provider.url, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "SendMessage", params: { message } }),
  });
  expect(response.status).toBe(503);
  expect(Number(response.headers.get("retry-after"))).toBeGreaterThan(0);
  expect(await response.json()).toMatchObject({
    error: {
      message: expect.stringMatching(`${cause}.*did not run`),
      data: [{ metadata: { "anet.effect_status": "UNAVAILABLE" } }],
    },
  });
  expect(service.received).toHaveLength(received);
  await expect(provider.run("task.delegate", { to: provider.aid, text: "Hi" })).rejects.toMatchObject({
    code: "unavailable",
    retry: { effect_status: "UNAVAILABLE" },
  });
});

test.each(["127.0.0.1", "localhost"])(
  "a requester whose every try met the quota knows that its call did not run (%s)",
  async (host) => {
    const [provider, requester] = await Promise.all([provide(), node.identity("requester")]);
    await failWrites(provider, "INSERT", QUOTA);
    // Under the node's other name the call goes over HTTP, as to another node.
    const to = provider.url.replace("127.0.0.1", host);
    const { id } = await requester.run("task.delegate", { to, capability: "work", deliver_within_ms: 1000 });
    await expect
      .poll(async () => (await requester.run("task.get", { id })).metadata, PATIENTLY)
      .toMatchObject({ "anet.effect_status": "UNAVAILABLE", "anet.reason": "undeliverable" });
  },
);

test("a quota that runs out during a call is not passed off as 'did not run', and is logged by hash", async () => {
  const provider = await provide();
  await failWrites(provider, "UPDATE", QUOTA);
  const caller = new Agent(provider.url);
  const called = caller.call("work", { secret: "swordfish" });
  await expect.poll(() => node.logs.join(), PATIENTLY).toContain("call_not_settled");
  await node.sql(provider.aid, "DROP TRIGGER fault");
  await node.evict(provider.aid, "close");
  await provider.run("identity.show", {});
  const task = await called;
  expect(verdictOf(task)).toBe("interrupted");
  expect(JSON.parse(node.logs.find((line) => line.includes("call_not_settled")) ?? "")).toMatchObject({
    task: taskReference(task.id, "anonymous"),
    errors: [{ says: expect.arrayContaining([QUOTA.slice(0, -1)]) }],
  });
  expect(node.logs.join()).not.toMatch(new RegExp(`${task.id}|swordfish`));
});

test("a turn of text writes neither a counter nor an index entry that stays the same", async () => {
  const provider = await node.identity("provider");
  const peer = peerOf(provider.url);
  await provider.run("peers.set", { aid: peer.aid, list: "allow" });
  const say = (messageId: string, taskId?: string) =>
    peer.send({ messageId, taskId, role: "ROLE_USER", parts: [{ text: "Hi" }] }, { returnImmediately: true });
  const { id } = await say("1");
  const answer = () => provider.run("task.message", { id, text: "Well?", state: "input-required" });
  await answer();
  const before = await rowsToday(provider);
  await say("2", id);
  await answer();
  // Two nonces, two entries, the task twice, and an arrival and an event that come and go.
  expect((await rowsToday(provider)) - before).toBe(2 + 2 * 2 + 2 * 2 + 3 + 4);
});

test("a task whose content is deleted takes no push config, which nothing would delete", async () => {
  const provider = await provide();
  const peer = peerOf(provider.url);
  const { id } = await peer.call("work", {});
  await node.sql(provider.aid, "UPDATE tasks SET kept_since = 1");
  await provider.run("config.apply", { config: { content_retention: "1d" } });
  await expect.poll(() => provider.run("task.get", { id }), PATIENTLY).not.toHaveProperty("history");
  const config = { taskId: id, url: hook.url, token: "swordfish" };
  await expect(peer.rpc("CreateTaskPushNotificationConfig", config)).rejects.toThrow("has ended");
  expect(await node.sql(provider.aid, "SELECT id FROM pushes")).toEqual([]);
});

test("only a request that certainly changed nothing is said not to have run", () => {
  const overloaded = new Error("Durable Object is overloaded. Too many requests queued.");
  expect(refusalOfLimit(overloaded, false)?.retry?.effect_status).toBe("UNVERIFIED");
  const undone = refusalOfLimit(new Error(FULL), true) ?? new Refusal("internal", "");
  expect(asLaterStep(undone).toJSON()).toEqual(refusalOfLimit(new Error(FULL), false)?.toJSON());
  expect(
    refusalOfLimit(new DrizzleQueryError("select ?", [QUOTA], new Error("Other")), true),
  ).toBeUndefined();
});

test("the log has an error's kind and place, and nothing that it quotes", async () => {
  const written = vi.spyOn(console, "error").mockImplementation(() => {});
  const faults = [
    () => JSON.parse("swordfish"),
    () => new Headers({ authorization: "swordfish\n!" }),
    () => new Request("//swordfish"),
    () => Promise.reject(new DrizzleQueryError("select ?", ["\n  at swordfish:1:2\n"], new Error(FULL))),
    () => Promise.reject("swordfish"),
  ];
  for (const fault of faults) await (async () => fault())().catch((error) => logFault("failed", error));
  const lines = written.mock.calls.map(([line]) => line);
  written.mockRestore();
  expect(lines).toHaveLength(faults.length);
  expect(lines.join()).not.toContain("swordfish");
  expect(lines[0]).toMatch(/SyntaxError.*platform\.test\.ts:\d+/);
  expect(lines[3]).toContain("SQLITE_FULL");
});

test("a free call is counted as six rows, and the count outlasts a sleep", async () => {
  const provider = await provide();
  const caller = peerOf(provider.url);
  await caller.call("work", {});
  const before = await rowsToday(provider);
  for (let made = 0; made < 10; made++) await caller.call("work", {});
  expect(Math.floor(((await rowsToday(provider)) - before) / 10)).toBe(6);

  await Promise.all(Array.from({ length: 90 }, () => caller.call("work", {})));
  const awake = await rowsToday(provider);
  await node.evict(provider.aid);
  const woken = await rowsToday(provider);
  expect(woken).toBeLessThanOrEqual(awake);
  expect(woken).toBeGreaterThan(0.6 * awake);
});

test("nearing the free plan's rows is announced once", async () => {
  const provider = await provide();
  const heard = await hearFrom(provider, hook);
  const reading = JSON.stringify({ at: Date.now(), rows: 80_000 });
  await node.sql(provider.aid, `INSERT OR REPLACE INTO settings VALUES ('rows_written', '${reading}')`);
  await node.evict(provider.aid);
  for (let made = 0; made < 3; made++) await peerOf(provider.url).call("work", {});
  await expect.poll(() => provider.run("identity.usage", {}), PATIENTLY).toMatchObject({ outbox: 0 });
  expect(heard("limit.near")).toMatchObject([{ limit: "rows_written_per_day", value: 100_000 }]);
});

test("deliveries that stay stuck are announced once, counted, and logged with their tasks", async () => {
  const requester = await node.identity("requester");
  const heard = await hearFrom(requester, hook);
  const to = `${down.url}/agents/aid_${"1".repeat(64)}/`;
  const tasks = await Promise.all(
    ["One", "Two"].map((text) => requester.run("task.delegate", { to, text, wait_ms: 0 })),
  );
  await node.sql(requester.aid, "UPDATE jobs SET attempts = 9 WHERE kind = 'deliver'");
  const logged = () =>
    node.logs.filter((line) => line.includes("job_stuck")).map((line) => JSON.parse(line).task);
  await expect.poll(() => logged().sort(), PATIENTLY).toEqual(tasks.map(({ id }) => id).sort());
  await expect
    .poll(() => requester.run("identity.usage", {}), PATIENTLY)
    .toMatchObject({ outbox: 2, stuck: 2 });
  expect(heard("delivery.stuck")).toMatchObject([{ kind: "deliver", task: logged()[0] }]);
});
