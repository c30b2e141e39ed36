import { setTimeout as pause } from "node:timers/promises";
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { agentOf, selling } from "../payments/support.ts";
import { type TestIdentity, TestNode } from "../support/node.ts";
import { PATIENTLY } from "../support/patience.ts";
import { startService } from "../support/service.ts";
import { Assistant, allow } from "./support.ts";

let node: TestNode;
let me: TestIdentity;
let friend: TestIdentity;
let assistant: Assistant;

beforeAll(async () => {
  node = await TestNode.start();
});

beforeEach(async () => {
  [me, friend] = await Promise.all([node.identity("me"), node.identity("friend")]);
  await Promise.all([allow(me, friend), allow(friend, me)]);
  assistant = await Assistant.of(node, me);
});

afterAll(async () => {
  await node.stop();
  expect(node.logs).toEqual([]);
});

const ask = async (text: string, from = friend) => (await from.run("task.delegate", { to: me.aid, text })).id;
const look = (cursor?: number) => assistant.call("wait_task", { cursor, timeout_seconds: 0 });

/** Lets a wait reach its socket, so that it is the socket that the test tries. It must pass either way. */
const letItWait = () => pause(300);

test("a wait that runs out returns the task as it stands, and says to wait again", async () => {
  const { id } = await assistant.call("send_message", { to: friend.aid, text: "Slow work" });
  const started = assistant.call("wait_task", {
    task_id: id,
    after_seq: (await assistant.call("get_task", { task_id: id })).metadata["anet.state_seq"],
  });
  await friend.run("task.message", { id, state: "working", text: "Started." });
  await started;
  expect(await assistant.call("wait_task", { task_id: id, timeout_seconds: 1 })).toMatchObject({
    id,
    status: { state: "TASK_STATE_WORKING", message: { parts: [{ text: "Started." }] } },
    advice: expect.stringContaining("do not send the task again"),
  });
});

test("the cursor hands over each task once and in order, whenever it came", async () => {
  const early = [await ask("one"), await ask("two")];
  const late = Promise.all(Array.from({ length: 10 }, (_, index) => ask(`late ${index}`)));
  const seen: string[] = [];
  let cursor: number | undefined;
  while (seen.length < 12) {
    const next = await assistant.call("wait_task", { cursor });
    seen.push(next.id);
    cursor = next.cursor;
  }
  expect(seen.slice(0, 2)).toEqual(early);
  expect(seen.slice(2).sort()).toEqual((await late).sort());
  expect(await assistant.call("wait_task", { cursor, timeout_seconds: 1 })).toEqual({
    untrusted: expect.any(String),
    advice: expect.stringContaining("No task came"),
    cursor,
  });
});

test("a task comes again with a new message, and not once it is answered", async () => {
  const id = await ask("Translate this.");
  const { cursor } = await look();
  await assistant.call("reply_task", { task_id: id, state: "input-required", text: "Into what?" });
  expect((await look()).id).toBeUndefined();

  await friend.run("task.wait", { id });
  await friend.run("task.message", { id, text: "French." });
  const again = await assistant.call("wait_task", { cursor });
  expect(again).toMatchObject({
    id,
    history: [{ parts: [{ text: "Translate this." }] }, { parts: [{ text: "French." }] }],
  });
  await assistant.call("reply_task", { task_id: id, state: "completed", text: "Traduisez ceci." });
  expect(await node.sql(me.aid, "SELECT * FROM arrivals")).toEqual([]);
});

test("a held task comes when it is approved, though newer ones have passed it", async () => {
  await me.run("config.apply", { config: { inbound: { policy: "approve" } } });
  const held = await ask("May I?", await node.identity("stranger"));
  const newer = await ask("Newer");
  const { id, cursor } = await look();
  expect(id).toBe(newer);
  const waiting = assistant.call("wait_task", { cursor });
  await me.run("inbound.approve", { id: held });
  expect((await waiting).id).toBe(held);
});

test("a capability call is no arrival", async () => {
  const service = await startService();
  await me.run("config.apply", { config: selling(service.url, [0]) });
  await friend.run("task.delegate", { to: me.aid, capability: "costs.0" });
  await service.stop();
  expect(service.received).toHaveLength(1);
  expect(await node.sql(me.aid, "SELECT * FROM settings WHERE key = 'last_arrival'")).toEqual([]);
});

test.each(["hibernate", "close"] as const)(
  "a wait, here the operator's, outlasts an eviction whose sockets %s",
  async (sockets) => {
    const waiting = me.run("inbound.next", {});
    await letItWait();
    await node.evict(me.aid, sockets);
    const id = await ask("Are you awake?");
    expect((await waiting).task?.id).toBe(id);
  },
);

test("a token that is revoked while it waits is given no task", async () => {
  const agent = await agentOf(node, me);
  const waiting = agent.run("inbound.next", {}).catch((error) => error);
  await letItWait();
  for (const { name } of (await me.run("token.list", {})).tokens) await me.run("token.revoke", { name });
  await ask("For the agent's eyes");
  await expect.poll(() => waiting, PATIENTLY).toMatchObject({ code: "unauthorized" });
});
