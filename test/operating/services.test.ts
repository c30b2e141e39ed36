import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, expect, test } from "vitest";
import { Agent, bearer, identityClient } from "../../src/client/index.ts";
import { type CallStats, countCall, summarizeHours } from "../../src/protocol/call-stats.ts";
import { HOUR_MS } from "../../src/protocol/time.ts";
import { Shell } from "../cli/shell.ts";
import { GENEROUS, peerOf, rowsOf, verdictOf } from "../support/calls.ts";
import { type TestIdentity, TestNode } from "../support/node.ts";
import { PATIENTLY } from "../support/patience.ts";
import { serving, startService } from "../support/service.ts";
import { hearFrom } from "./support.ts";

/** Does as its arguments say. */
const service = await startService(async ({ body, headers }, response) => {
  const { status = 200, say = "", repeat = 1, waitMs = 0 } = JSON.parse(body);
  await sleep(waitMs);
  response.writeHead(status).end(status === 401 ? `wrong: ${headers.authorization}` : say.repeat(repeat));
});
const [node, hook] = await Promise.all([TestNode.start(), startService()]);
const shell = new Shell();

afterAll(async () => {
  await Promise.all([node.stop(), service.stop(), hook.stop(), shell.close()]);
  expect(node.logs).toEqual([]);
});

const provide = () => node.identity("provider", serving("work", service.url, { limits: GENEROUS }));

const statsOf = async (provider: TestIdentity) =>
  (await provider.run("capability.stats", {})).capabilities[0];

const settled = (provider: TestIdentity) =>
  expect.poll(async () => (await provider.run("identity.usage", {})).outbox, PATIENTLY).toBe(0);

test("the operator sees a call's status, duration and error, and neither caller nor agent does", async () => {
  const provider = await provide();
  const caller = peerOf(provider.url);
  const failed = await caller.call("work", { status: 500, say: "Trace", repeat: 50_000, waitMs: 60 });
  await caller.call("work", {});

  const { calls } = await provider.run("capability.calls", {});
  expect(calls).toMatchObject([
    { effect_status: "OK", status: 200 },
    { task: failed.id, caller: caller.aid, status: 500, error: "Trace".repeat(100) },
  ]);
  expect(calls[1]?.ms).toBeGreaterThanOrEqual(50);
  expect((await provider.run("capability.calls", { failed: true })).calls).toEqual([calls[1]]);
  const { next } = await provider.run("capability.calls", { limit: 1 });
  expect(await provider.run("capability.calls", { before: next })).toEqual({ calls: [calls[1]] });

  const agent = identityClient(
    node.origin,
    provider.aid,
    bearer((await provider.run("token.new", {})).token),
  );
  const shown = [failed, await agent.run("task.list", {}), await agent.run("capability.list", {})];
  expect(JSON.stringify(shown)).not.toMatch(/TraceTrace|upstream/);
  expect(JSON.stringify(await rowsOf(node, provider.aid))).not.toContain("TraceTrace");
  await expect(agent.run("capability.calls", {})).rejects.toMatchObject({ code: "forbidden" });
});

test("statistics count each call once, across saves and restarts", async () => {
  const provider = await provide();
  const caller = peerOf(provider.url);
  const burst = (count: number, status: number) =>
    Promise.all(Array.from({ length: count }, () => caller.call("work", { status })));
  await burst(3, 500);
  await node.evict(provider.aid);
  await burst(140, 200);
  await node.evict(provider.aid);
  await burst(2, 503);
  const figures = { calls: 145, failures: 5, unverified: 3, unavailable: 2, failures_in_a_row: 2 };
  expect(await statsOf(provider)).toMatchObject(figures);
  await node.evict(provider.aid);
  expect(await statsOf(provider)).toMatchObject(figures);
  expect(await node.sql(provider.aid, "SELECT 1 FROM settings WHERE key = 'stats work'")).toHaveLength(1);
});

test("percentiles are within a tenth, and a week is kept", () => {
  const stats: CallStats = { hours: [], streak: 0 };
  for (let ms = 1; ms <= 1000; ms++) countCall(stats, { effect: "OK", ms, at: 0 });
  const { p50_ms = 0, p95_ms = 0 } = summarizeHours(stats.hours);
  expect(Math.abs(p50_ms - 500)).toBeLessThan(50);
  expect(Math.abs(p95_ms - 950)).toBeLessThan(95);
  for (let hour = 1; hour < 400; hour++) countCall(stats, { effect: "OK", at: hour * HOUR_MS });
  expect(summarizeHours(stats.hours).calls).toBe(168);
});

test("a paused capability refuses as UNAVAILABLE, stores nothing, and stays paused until resumed", async () => {
  const provider = await provide();
  await provider.run("capability.pause", { id: "work" });
  await provider.run("config.apply", { config: serving("work", service.url) });
  await node.evict(provider.aid);
  const [rows, received] = [await rowsOf(node, provider.aid), service.received.length];
  expect(await new Agent(provider.url).call("work", {})).toMatchObject({
    status: { state: "TASK_STATE_REJECTED" },
    metadata: { "anet.effect_status": "UNAVAILABLE", "anet.reason": "unavailable" },
  });
  expect([await rowsOf(node, provider.aid), service.received.length]).toEqual([rows, received]);
  expect(await provider.run("capability.test", { id: "work" })).toMatchObject({ ok: true });

  await provider.run("capability.resume", { id: "work" });
  expect(verdictOf(await new Agent(provider.url).call("work", {}))).toBe("OK");
});

test("a pause does not give away a hidden capability", async () => {
  const provider = await node.identity(
    "hidden",
    serving("work", service.url, { limits: { allow_only: true } }),
  );
  await provider.run("capability.pause", { id: "work" });
  expect(verdictOf(await peerOf(provider.url).call("work", {}))).toBe("not_accepting");
});

test("a test explains a refused token without returning it, and makes no task", async () => {
  const provider = await node.identity("provider");
  await provider.run("config.apply", {
    config: serving("work", service.url, { capability: { token_file: "token" } }),
    tokens: { token: "a-token-of-some-length" },
  });
  expect(await provider.run("capability.test", { id: "work", args: { status: 401 } })).toMatchObject({
    ok: false,
    status: 401,
    error: "wrong: Bearer [token]",
    explanation: expect.stringContaining("token_file"),
  });
  expect((await provider.run("task.list", {})).tasks).toEqual([]);
});

test("repeated failures are announced once, and so is the recovery; bad arguments are not", async () => {
  const provider = await provide();
  const heard = await hearFrom(provider, hook);
  const call = async (times: number, status: number) => {
    for (let made = 0; made < times; made++) await new Agent(provider.url).call("work", { status });
  };
  await call(6, 400);
  await call(6, 502);
  await node.evict(provider.aid);
  await call(6, 502);
  await call(1, 200);
  await call(6, 502);
  await settled(provider);
  expect(heard("capability.failing")).toMatchObject([
    { capability: "work", failures_in_a_row: 5, status: 502, task: expect.stringMatching(/^sha256:/) },
  ]);
  expect(heard("capability.recovered")).toHaveLength(1);
});

test("the call that uses up the strangers' day is announced, and those refused after it write nothing", async () => {
  const provider = await node.identity("provider", {
    ...serving("work", service.url),
    inbound: { strangers_per_day: 2, public_capabilities: [{ id: "work" }] },
  });
  const heard = await hearFrom(provider, hook);
  const call = async () => verdictOf(await peerOf(provider.url).call("work", {}));
  expect([await call(), await call()]).toEqual(["OK", "OK"]);
  await settled(provider);
  const usage = await provider.run("identity.usage", {});
  expect([await call(), await call()]).toEqual(["busy", "busy"]);
  expect(await provider.run("identity.usage", {})).toEqual(usage);
  expect(heard("limit.reached")).toMatchObject([{ limit: "inbound.strangers_per_day", value: 2 }]);
});

test("the commands show the figures, and a failed test exits with 1", async () => {
  const provider = await provide();
  await peerOf(provider.url).call("work", { status: 500, say: "\u001b[2Jbroken" });
  Object.assign(shell.env, { POSTERN_NODE: node.origin, POSTERN_OPERATOR_KEY: provider.ownerKey });
  const postern = `postern --id ${provider.aid}`;
  const { stdout, status } = await shell.onTerminal(
    ["capability pause work", "capability list", "capability calls --failed", "status"]
      .concat(`capability test work --args '{"status":404}'`)
      .map((command) => `${postern} ${command}`)
      .join(" && "),
  );
  expect(stdout).toMatch(/work +paused +0 +1 +0 +1 +1 +\d+ ms/);
  expect(stdout).toMatch(/UNVERIFIED backend_failed +500 +\d+ ms +\\u001b\[2Jbroken/);
  expect(stdout).toMatch(/rows today +at least \d+, 0% of the free plan's 100,000/);
  expect(stdout).toContain("Check url.");
  expect(status).toBe(1);
  const { usage } = await shell.json("postern status", { POSTERN_OPERATOR_KEY: node.adminKey });
  expect(usage.scope).toBe("node");
  expect(usage.storage_bytes).toBeGreaterThan((await provider.run("identity.usage", {})).storage_bytes);
});
