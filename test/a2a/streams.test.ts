import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { stateOf } from "../../src/client/index.ts";
import { TestNode } from "../support/node.ts";
import { PATIENTLY } from "../support/patience.ts";
import { startService } from "../support/service.ts";
import {
  BINDINGS,
  type Binding,
  nextEvent,
  remainingEvents,
  StockClient,
  say,
} from "../support/stock-client.ts";

let node: TestNode;

beforeAll(async () => {
  node = await TestNode.start();
});

afterAll(async () => {
  await node.stop();
  expect(node.logs).toEqual([]);
});

async function openTask(binding: Binding, on = node) {
  const agent = await on.identity("agent", { inbound: { policy: "open" } });
  const client = await StockClient.connect(agent.url, binding);
  const { id } = await client.start(say("Write"));
  const add = (text: string) =>
    agent.run("task.message", { id, artifacts: [{ artifactId: "a", parts: [{ text }], append: true }] });
  await agent.run("task.message", { id, state: "working" });
  return { agent, client, id, add, end: () => agent.run("task.message", { id, state: "completed" }) };
}

// They run together, so that the others pass while one waits for its heartbeat.
describe.concurrent("a stream", () => {
  test("gets heartbeats while it is silent, and its client's leaving does not stop the task", async () => {
    const { agent, client, id } = await openTask("HTTP+JSON");
    const { body } = await fetch(`${agent.url}rest/tasks/${id}:subscribe`);
    let seen = "";
    for await (const text of body?.pipeThrough(new TextDecoderStream()) ?? []) {
      seen += text;
      if (seen.includes("\n: ")) break;
    }
    expect(seen).toMatch(/^data: {"task".*\n\n: heartbeat\n\n$/);
    expect(stateOf(await client.get(id))).toBe("working");
  });

  for (const binding of BINDINGS) {
    for (const sockets of ["hibernate", "close"] as const) {
      test(`over ${binding} misses nothing when the object is evicted and its sockets ${sockets}`, async () => {
        const { agent, client, id, add, end } = await openTask(binding);
        const streams = [client.subscribe(id), client.subscribe(id)];
        for (const events of streams) expect(await nextEvent(events)).toBe("task WORKING");
        await add("0");
        for (const events of streams) expect(await nextEvent(events)).toBe("artifact: 0");
        for (const text of ["1", "2", "3"]) {
          // Eviction waits for whatever would keep the object in memory, so it also shows that nothing does.
          await node.evict(agent.aid, sockets);
          await add(text);
        }
        await end();
        for (const events of streams) {
          expect(await remainingEvents(events)).toEqual([
            "artifact: 1",
            "artifact: 2",
            "artifact: 3",
            "status COMPLETED",
          ]);
        }
      });
    }
  }

  test("that dies with the node is made good by the next subscription's snapshot", async ({
    onTestFinished,
  }) => {
    const own = await TestNode.start();
    onTestFinished(() => own.stop());
    const { client, id, add, end } = await openTask("JSON-RPC", own);
    const broken = client.subscribe(id);
    await broken.next();
    await add("before");
    await own.restart();
    await expect(remainingEvents(broken)).rejects.toThrow();
    await add("between");

    const events = client.subscribe(id);
    expect((await events.next()).value).toMatchObject({
      task: { artifacts: [{ parts: [{ text: "before" }, { text: "between" }] }] },
    });
    await add("after");
    await end();
    expect(await remainingEvents(events)).toEqual(["artifact: after", "status COMPLETED"]);
  });

  test("ends when its own token is revoked, with its push configs, and outlasts another's", async () => {
    const [agent, receiver] = await Promise.all([node.identity("agent"), startService()]);
    const follow = async (name: string) => {
      const { token } = await agent.run("guests.add", { name });
      const client = await StockClient.connect(agent.url, "JSON-RPC", token);
      const { id } = await client.start(say("Write"), { taskPushNotificationConfig: { url: receiver.url } });
      const events = client.subscribe(id);
      await nextEvent(events);
      await agent.run("task.message", { id, state: "working" });
      expect(await nextEvent(events)).toBe("status WORKING");
      return { id, events };
    };
    const [ada, bob] = [await follow("ada"), await follow("bob")];
    await agent.run("guests.remove", { name: "ada" });
    for (const { id } of [ada, bob]) await agent.run("task.message", { id, state: "completed" });
    await expect(nextEvent(ada.events)).rejects.toThrow();
    expect(await remainingEvents(bob.events)).toEqual(["status COMPLETED"]);
    const ends = () => receiver.received.filter(({ body }) => body.includes("COMPLETED"));
    await vi.waitFor(
      () => expect(ends()).toMatchObject([{ body: expect.stringContaining(bob.id) }]),
      PATIENTLY,
    );
    expect(await node.sql(agent.aid, "SELECT task FROM pushes")).toHaveLength(1);
    await receiver.stop();
  });

  test("ends when its identity is suspended", async () => {
    const { agent, client, id, add } = await openTask("JSON-RPC");
    const events = client.subscribe(id);
    await nextEvent(events);
    await add("one");
    await nextEvent(events);
    await node.admin.run("identity.suspend", { aid: agent.aid });
    await expect(nextEvent(events)).rejects.toThrow("suspended");
  });

  test("under a blocking send also outlasts an eviction", async () => {
    const { agent, client, id, end } = await openTask("JSON-RPC");
    const blocked = client.send(say("And more", { taskId: id }));
    await agent.run("task.wait", { id, after_seq: 2 });
    await node.evict(agent.aid, "close");
    await end();
    expect(stateOf(await blocked)).toBe("completed");
  });
});
