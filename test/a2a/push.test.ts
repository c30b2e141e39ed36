import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { type TestIdentity, TestNode } from "../support/node.ts";
import { PATIENTLY } from "../support/patience.ts";
import { startService, type TestService } from "../support/service.ts";
import { BINDINGS, type Binding, describeEvent, rawRpc, StockClient, say } from "../support/stock-client.ts";

let node: TestNode;
let agent: TestIdentity;
let receiver: TestService;
/** The statuses with which each path answers its next posts. */
const scripts = new Map<string, number[]>();

beforeAll(async () => {
  node = await TestNode.start();
  receiver = await startService(({ path }, response) =>
    response.writeHead(scripts.get(path)?.shift() ?? 200).end(),
  );
  agent = await node.identity("agent", { inbound: { policy: "open" } });
});

afterAll(async () => {
  await Promise.all([node.stop(), receiver.stop()]);
  expect(node.logs).toEqual([]);
});

async function pushedTask(binding: Binding, statuses: number[] = [], to = agent) {
  const path = `/${scripts.size}`;
  scripts.set(path, statuses);
  const client = await StockClient.connect(to.url, binding);
  const config = {
    url: receiver.url + path,
    token: "echoed",
    authentication: { scheme: "Bearer", credentials: "registered" },
  };
  const { id } = await client.start(say("Write"), { taskPushNotificationConfig: config });
  const posts = () => receiver.received.filter((post) => post.path === path);
  return {
    client,
    config,
    id,
    posts,
    events: () => posts().map(({ body }) => describeEvent(JSON.parse(body))),
  };
}

const DONE = { artifacts: [{ parts: [{ text: "Essay" }] }], state: "completed" as const };

describe.concurrent("a push", () => {
  for (const binding of BINDINGS) {
    test(`registered over ${binding} comes in that version, with its credentials`, async ({ expect }) => {
      const { id, posts } = await pushedTask(binding);
      await agent.run("task.message", { id, text: "Done", state: "completed" });
      await expect.poll(posts, PATIENTLY).toHaveLength(1);
      expect(posts()[0]?.headers).toMatchObject({
        authorization: "Bearer registered",
        "x-a2a-notification-token": "echoed",
        "content-type": binding === "0.3" ? "application/json" : "application/a2a+json",
      });
      expect(JSON.parse(posts()[0]?.body ?? "")).toMatchObject(
        binding === "0.3"
          ? { kind: "task", id, status: { state: "completed" } }
          : { statusUpdate: { taskId: id, status: { state: "TASK_STATE_COMPLETED" } } },
      );
    });

    test(`config is created, read, listed and deleted over ${binding}`, async ({ expect }) => {
      const { client, id, posts } = await pushedTask(binding);
      const [first] = await client.listPushes(id);
      const second = await client.addPush({ taskId: id, id: "second", url: `${receiver.url}/${id}` });
      expect(await client.getPush(id, "second")).toEqual(second);
      for (const _ of ["once", "again"]) await client.deletePush(id, first?.id ?? "");
      expect(await client.listPushes(id)).toEqual([second]);
      await agent.run("task.message", { id, state: "completed" });
      await expect.poll(() => receiver.received.some(({ path }) => path === `/${id}`), PATIENTLY).toBe(true);
      expect(posts()).toEqual([]);
    });

    test(`config that a client repeats in each message over ${binding} stays one`, async ({ expect }) => {
      const { client, config, id } = await pushedTask(binding);
      for (let turn = 0; turn < 6; turn++)
        await client.start(say("More", { taskId: id }), { taskPushNotificationConfig: config });
      expect(await client.listPushes(id)).toHaveLength(1);
    });
  }

  test("is retried across an eviction, and holds back those after it", async ({ expect }) => {
    const own = await node.identity("own", { inbound: { policy: "open" } });
    const { id, events } = await pushedTask("JSON-RPC", [503], own);
    const steps = Array.from({ length: 25 }, (_, step) => String(step));
    for (const text of steps) await own.run("task.message", { id, text });
    await own.run("task.message", { id, ...DONE });
    await node.evict(own.aid);
    await expect
      .poll(events, PATIENTLY)
      .toEqual([
        ...["0", ...steps].map((text) => `status WORKING: ${text}`),
        "artifact: Essay",
        "status COMPLETED",
      ]);
  });

  test("in 0.3 is retried too", async ({ expect }) => {
    const { id, posts } = await pushedTask("0.3", [500]);
    await agent.run("task.message", { id, ...DONE });
    await expect.poll(posts, PATIENTLY).toHaveLength(2);
    expect(posts()[1]?.body).toBe(posts()[0]?.body);
  });

  test("that is refused is not retried, and the task's end still follows it", async ({ expect }) => {
    const { id, events } = await pushedTask("JSON-RPC", [413]);
    await agent.run("task.message", { id, ...DONE });
    await expect.poll(events, PATIENTLY).toEqual(["artifact: Essay", "status COMPLETED"]);
  });

  test("config past the fifth, or with a line break in its token, is refused", async ({ expect }) => {
    const { client, config, id } = await pushedTask("JSON-RPC");
    const add = (more: object) => client.addPush({ ...config, taskId: id, ...more });
    await expect(add({ token: "a\r\nb" })).rejects.toThrow(/printable ASCII/);
    for (const other of "2345") await add({ id: other });
    await expect(add({ id: "6" })).rejects.toThrow(/takes 5 push/);
  });

  test("config cannot be changed without end", async ({ expect }) => {
    const { client, config, id } = await pushedTask("JSON-RPC");
    const change = (token: number) => client.addPush({ ...config, taskId: id, token: String(token) });
    await Promise.all(Array.from({ length: 99 }, (_, token) => change(token)));
    await expect(change(100)).rejects.toThrow(/100 in all/);
  });

  test("to loopback is refused by a published node, with no task made", async ({
    expect,
    onTestFinished,
  }) => {
    const published = await TestNode.start({ POSTERN_PUBLIC_ORIGIN: "https://agents.example.org" });
    onTestFinished(() => published.stop());
    const { url, run } = await published.identity("agent", { inbound: { policy: "open" } });
    const configuration = { taskPushNotificationConfig: { url: receiver.url } };
    const { error } = await rawRpc(url, "SendMessage", { message: say("Hello"), configuration });
    expect(error?.message).toMatch(/private address/);
    expect((await run("task.list", {})).tasks).toEqual([]);
  });
});
