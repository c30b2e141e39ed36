import { afterAll, afterEach, describe, expect, test } from "vitest";
import { Agent, fetchCard, stateOf, type Task } from "../../src/client/index.ts";
import type { JsonObject } from "../../src/protocol/json.ts";
import { GENEROUS, HeldResponses, peerOf, rowsOf, verdictOf } from "../support/calls.ts";
import { verifiedChain } from "../support/evidence.ts";
import { TestNode } from "../support/node.ts";
import { PATIENTLY } from "../support/patience.ts";
import { serving, startService } from "../support/service.ts";

const held = new HeldResponses();
const node = await TestNode.start();
const service = await startService(({ body }, response) =>
  body.includes("hold") ? held.open.push(response) : response.end(body),
);

afterEach(() => held.release());
afterAll(() => Promise.all([node.stop(), service.stop()]));

const limited = (limits: JsonObject, capability?: JsonObject) =>
  node.identity("provider", serving("work", service.url, { limits: { ...GENEROUS, ...limits }, capability }));

const say = (agent: Agent) =>
  agent.send(
    { messageId: crypto.randomUUID(), role: "ROLE_USER", parts: [{ text: "Hi" }] },
    { returnImmediately: true },
  );

const times = <Value>(length: number, make: (index: number) => Promise<Value>) =>
  Promise.all(Array.from({ length }, (_, index) => make(index)));

const countOf = (tasks: Task[], verdict: string) =>
  tasks.filter((task) => verdictOf(task) === verdict).length;

describe("who is admitted", async () => {
  const provider = await node.identity("provider", {
    inbound: { public_capabilities: [{ id: "public" }, { id: "listed", allow_only: true }] },
    modules: {
      service: { capabilities: ["public", "listed", "own"].map((id) => ({ id, url: service.url })) },
    },
  });
  const [NO, UNSERVED] = ["not_accepting", "capability_not_served"];

  test.for([
    ["deny", [NO, NO, NO, NO, NO]],
    ["allow", ["OK", "OK", UNSERVED, UNSERVED, "submitted"]],
    ["trust", ["OK", "OK", UNSERVED, UNSERVED, "submitted"]],
    ["stranger", ["OK", NO, NO, NO, NO]],
    ["anonymous", ["OK", NO, NO, NO, NO]],
  ] as const)(
    "%s: a public, allow_only, unpublished and absent capability, and text",
    async ([who, expected]) => {
      const peer = peerOf(provider.url);
      const caller = who === "anonymous" ? new Agent(provider.url) : peer;
      if (who !== "stranger" && who !== "anonymous")
        await provider.run("peers.set", { aid: peer.aid, list: who });
      const calls = ["public", "listed", "own", "absent"].map((skill) => caller.call(skill, {}));
      const tasks = await Promise.all([...calls, say(caller)]);
      expect(tasks.map((task) => verdictOf(task) ?? stateOf(task))).toEqual(expected);
    },
  );

  test("a peer that is removed is a stranger again", async () => {
    const peer = peerOf(provider.url);
    await provider.run("peers.set", { aid: peer.aid, list: "allow" });
    expect(verdictOf(await peer.call("listed", {}))).toBe("OK");
    await provider.run("peers.remove", { aid: peer.aid });
    expect(verdictOf(await peer.call("listed", {}))).toBe(NO);
  });

  test("a stranger cannot tell a hidden capability from an absent one", async () => {
    const stranger = peerOf(provider.url);
    const refusals = await Promise.all(["listed", "own", "absent"].map((skill) => stranger.call(skill, {})));
    const shapes = refusals.map((task) => JSON.stringify(task).replace(/[0-9a-f]{32}|"20[\d:.TZ-]+"/g, ""));
    expect(new Set(shapes).size).toBe(1);
    expect(JSON.stringify((await fetchCard(provider.url)).card)).not.toMatch(/"listed"|"own"/);
  });

  test("a refused stranger writes no row, and is summarised with a later record", async () => {
    const quiet = await limited({ allow_only: true });
    const before = await rowsOf(node, quiet.aid);
    await times(10, (index) => (index % 2 ? say(peerOf(quiet.url)) : new Agent(quiet.url).call("work", {})));
    expect(Object.keys(before)).toContain("nonces");
    expect(await rowsOf(node, quiet.aid)).toEqual(before);
    await quiet.run("token.new", {});
    const { records } = await quiet.run("audit.list", { type: "anet.delegation.refused_summary" });
    expect(records).toMatchObject([{ data: { reasons: { not_accepting: 10 } } }]);
  });

  test("an unknown AID gets no table", async () => {
    const { aid } = peerOf(node.origin);
    const url = `${node.origin}/agents/${aid}/`;
    await expect(peerOf(url).call("work", {})).rejects.toMatchObject({ code: "unknown_agent" });
    await expect(fetchCard(url)).rejects.toMatchObject({ code: "unknown_agent" });
    expect(await rowsOf(node, aid)).toEqual({});
  });
});

describe("limits", () => {
  test("apply in their order: each shows once the one before it is lifted", async () => {
    const limits = { per_caller_per_min: 1, per_caller_per_day: 1, global_per_min: 1 };
    Object.assign(limits, { max_inflight: 1, per_caller_inflight: 1, max_args_bytes: 20 });
    const capability = { input_schema: { properties: { n: { type: "string" } } } };
    const provider = await limited(limits, capability);
    const peer = peerOf(provider.url);
    const running = peer.call("work", { hold: true });
    await expect.poll(() => held.open.length, PATIENTLY).toBe(1);

    expect(verdictOf(await peer.call("work", { n: 1, pad: "x".repeat(20) }))).toBe("bad_request");
    expect(verdictOf(await peer.call("work", { n: "é".repeat(7) }))).toBe("args_too_large");
    for (const [reason, limit] of [
      ["busy", "max_inflight"],
      ["caller_busy", "per_caller_inflight"],
      ["quota_caller_per_min", "per_caller_per_min"],
      ["quota_caller_per_day", "per_caller_per_day"],
      ["busy", "global_per_min"],
    ] as const) {
      const refused = await peer.call("work", {});
      expect([stateOf(refused), verdictOf(refused)]).toEqual(["rejected", reason]);
      expect(refused.metadata?.["anet.retry_after_ms"]).toBeGreaterThan(0);
      Object.assign(limits, { [limit]: 2 });
      await provider.run("config.apply", { config: serving("work", service.url, { limits, capability }) });
    }
    // Had any refusal used quota, this second call would not fit.
    expect(verdictOf(await peer.call("work", { n: "é".repeat(6) }))).toBe("OK");
    held.release();
    expect(verdictOf(await running)).toBe("OK");
  });

  test("arguments far past their limit are not put to the schema", async () => {
    const provider = await limited({}, { input_schema: { properties: { list: { uniqueItems: true } } } });
    const list = [0, 0, ...Array(100_000).keys()];
    expect(verdictOf(await peerOf(provider.url).call("work", { list }))).toBe("args_too_large");
  });

  test("strangers_per_day bounds fresh keys together, and no listed peer", async () => {
    const config = serving("work", service.url);
    const provider = await node.identity("provider", {
      ...config,
      inbound: { ...config.inbound, strangers_per_day: 3 },
    });
    const tasks = await times(6, () => peerOf(provider.url).call("work", {}));
    expect([countOf(tasks, "OK"), countOf(tasks, "busy")]).toEqual([3, 3]);
    const friend = peerOf(provider.url);
    await provider.run("peers.set", { aid: friend.aid, list: "allow" });
    expect(verdictOf(await friend.call("work", {}))).toBe("OK");
  });

  test("a call's other parts and its metadata count towards its size", async () => {
    const peer = peerOf((await limited({})).url);
    const call = (text: string, metadata = {}) =>
      peer.send({
        messageId: crypto.randomUUID(),
        role: "ROLE_USER",
        parts: [{ data: { skill: "work", args: {} } }, { text }],
        metadata,
      });
    const bulk = "x".repeat(13_000);
    const tasks = await Promise.all([call("Please."), call(bulk), call("Please.", { bulk })]);
    expect(tasks.map(verdictOf)).toEqual(["OK", "args_too_large", "args_too_large"]);
  });

  test("strangers share the day's bytes, follow-ups too, and small messages still get in", async () => {
    const provider = await node.identity("provider", {
      inbound: { policy: "open", strangers_mib_per_day: 1 },
    });
    const send = (agent: Agent, length: number, taskId?: string) =>
      agent.send(
        { messageId: crypto.randomUUID(), taskId, role: "ROLE_USER", parts: [{ text: "x".repeat(length) }] },
        { returnImmediately: true },
      );
    const [first, second, friend] = [peerOf(provider.url), peerOf(provider.url), peerOf(provider.url)];
    await provider.run("peers.set", { aid: friend.aid, list: "allow" });
    const { id } = await send(first, 300_000);
    await send(first, 300_000, id);
    await send(friend, 300_000);
    expect(stateOf(await send(second, 300_000))).toBe("submitted");
    await node.evict(provider.aid);
    const tasks = await Promise.all([send(second, 300_000), send(first, 300_000, id)]);
    expect(tasks.map(verdictOf)).toEqual(["busy", "busy"]);
    await send(second, 180_000);
    const admitted = await Promise.all([send(second, 7000), send(friend, 300_000)]);
    expect(admitted.map(stateOf)).toEqual(["submitted", "submitted"]);
  });

  test("a stranger cannot store bulk in push configs", async () => {
    const provider = await node.identity("provider", { inbound: { policy: "open" } });
    const secret = "x".repeat(4096);
    const authentication = { scheme: "Bearer", credentials: secret };
    const sent = peerOf(provider.url).send(
      { messageId: "1", role: "ROLE_USER", parts: [{ text: "Hi" }] },
      {
        returnImmediately: true,
        taskPushNotificationConfig: { url: service.url, token: secret, authentication },
      },
    );
    await expect(sent).rejects.toThrow("8192 bytes a task");
  });

  test("anonymous callers are counted by address, IPv6 by /64", async () => {
    const provider = await limited({ per_caller_per_day: 1 });
    const verdicts = [];
    for (const address of [
      "2001:db8::1",
      "2001:db8::2",
      "2001:db8:0:1::1",
      "192.0.2.1",
      "::ffff:192.0.2.1",
    ]) {
      const caller = new Agent(provider.url, () => ({ "cf-connecting-ip": address }));
      verdicts.push(verdictOf(await caller.call("work", {})));
    }
    expect(verdicts).toEqual(["OK", "quota_caller_per_day", "OK", "OK", "quota_caller_per_day"]);
  });

  test("200 calls at once never exceed the calls in flight", async () => {
    const provider = await limited({ max_inflight: 10, per_caller_inflight: 3 });
    const peers = Array.from({ length: 5 }, () => peerOf(provider.url));
    let answered = 0;
    const calls = times(200, (index) =>
      (peers[index % 5] as Agent).call("work", { hold: true }).finally(() => answered++),
    );
    await expect.poll(() => answered + held.open.length, PATIENTLY).toBe(200);
    const byCaller = Map.groupBy(held.open, ({ req }) => req.headers["x-anet-caller"]);
    expect(held.open).toHaveLength(10);
    expect(Math.max(...[...byCaller.values()].map(({ length }) => length))).toBeLessThanOrEqual(3);
    held.release();
    expect(countOf(await calls, "OK")).toBe(10);
  });

  test("200 calls at once never exceed a quota, and leave a whole chain", async () => {
    const provider = await limited({ per_caller_per_day: 40, global_per_min: 70 });
    const [eager, other] = [peerOf(provider.url), peerOf(provider.url)];
    const before = service.received.length;
    const tasks = await times(200, (index) => (index % 4 ? eager : other).call("work", {}));
    const byCaller = Map.groupBy(service.received.slice(before), ({ headers }) => headers["x-anet-caller"]);
    expect([countOf(tasks, "OK"), service.received.length - before]).toEqual([70, 70]);
    expect(Math.max(...[...byCaller.values()].map(({ length }) => length))).toBeLessThanOrEqual(40);
    const { lines } = await verifiedChain(provider);
    expect(lines.filter((line) => line.includes("anet.capability.effect"))).toHaveLength(70);
  });

  test("counters are exact across evictions and a kill, on both sides of a save", async () => {
    const provider = await limited({ per_caller_per_day: 67 });
    const peer = peerOf(provider.url);
    await times(62, () => peer.call("work", {}));
    // Counters are saved with every 64th task, and counted again from the task rows after it.
    for (let calls = 63; calls <= 67; calls++) {
      await node.evict(provider.aid);
      expect(verdictOf(await peer.call("work", {}))).toBe("OK");
      expect((await provider.run("capability.list", {})).capabilities).toMatchObject([{ calls }]);
    }
    await node.restart();
    expect(verdictOf(await peer.call("work", {}))).toBe("quota_caller_per_day");
    const limits = { global_per_min: 68 };
    await provider.run("config.apply", { config: serving("work", service.url, { limits }) });
    expect(verdictOf(await peer.call("work", {}))).toBe("quota_caller_per_min");
    expect(verdictOf(await peerOf(provider.url).call("work", {}))).toBe("OK");
    expect(verdictOf(await peerOf(provider.url).call("work", {}))).toBe("busy");
  });
});
