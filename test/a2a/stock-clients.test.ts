import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { observedState, stateOf } from "../../src/client/index.ts";
import { callPart } from "../../src/protocol/capability-call.ts";
import { type TestIdentity, TestNode } from "../support/node.ts";
import { startService, type TestService } from "../support/service.ts";
import { BINDINGS, nextEvent, remainingEvents, StockClient, say } from "../support/stock-client.ts";

let node: TestNode;
let service: TestService;

beforeAll(async () => {
  [node, service] = await Promise.all([TestNode.start(), startService()]);
});

afterAll(async () => {
  await Promise.all([node.stop(), service.stop()]);
  expect(node.logs).toEqual([]);
});

const named = (name: string) => ({ name });
const NOT_FOUND = named("TaskNotFoundError");
const UNSUPPORTED = named("UnsupportedOperationError");

describe.each(BINDINGS)("the official client over %s", (binding) => {
  let agent: TestIdentity;
  let guest: StockClient;
  let stranger: StockClient;

  const admit = async (name: string) =>
    StockClient.connect(agent.url, binding, (await agent.run("guests.add", { name })).token);
  const call = (skill: string) => say("", { parts: [callPart({ skill, args: { n: 1 } })] });

  beforeAll(async () => {
    agent = await node.identity("agent", {
      inbound: { public_capabilities: [{ id: "echo" }, { id: "private", allow_only: true }] },
      modules: { service: { capabilities: ["echo", "private"].map((id) => ({ id, url: service.url })) } },
    });
    [guest, stranger] = await Promise.all([admit("ada"), StockClient.connect(agent.url, binding)]);
  });

  test("speaks the version that it was set up for", () => {
    expect(guest.sdk.protocolVersion).toMatch(binding === "0.3" ? /^0\.3/ : /^1\.0/);
  });

  test("calls a public capability with no credentials", async () => {
    expect(observedState(await stranger.send(call("echo")))).toBe('{"n":1}');
    expect(service.received.at(-1)?.headers["x-anet-caller"]).toBe("anonymous");
  });

  test("sees and calls an allow_only skill as a guest, and only so", async () => {
    const skillsFor = async (client: StockClient) =>
      (await client.sdk.getAgentCard()).skills.map(({ id }) => id);
    expect(await skillsFor(guest)).toEqual(["echo", "private", "text.reply"]);
    expect(await skillsFor(stranger)).toEqual(["echo"]);
    expect(stateOf(await guest.send(call("private")))).toBe("completed");
    expect(service.received.at(-1)?.headers["x-anet-caller"]).toBe("guest:ada");
    expect(service.received.at(-1)?.headers.authorization).toBeUndefined();
    expect((await stranger.send(call("private"))).metadata?.["anet.reason"]).toBe("not_accepting");
  });

  test("is refused once its token is revoked, and not taken for anonymous", async () => {
    const visitor = await admit("visitor");
    await agent.run("guests.remove", { name: "visitor" });
    await expect(visitor.send(call("echo"))).rejects.toThrow(/credentials were not accepted/);
  });

  test("gets its text refused by default, and taken under the open policy", async () => {
    expect(await remainingEvents(stranger.stream(say("Hello")))).toEqual([
      expect.stringMatching(/^task REJECTED: .*postern guests add/),
    ]);
    const open = await node.identity("open", { inbound: { policy: "open" } });
    const client = await StockClient.connect(open.url, binding);
    expect(stateOf(await client.start(say("Hello")))).toBe("submitted");
  });

  test("holds a conversation that is answered by hand", async () => {
    const opening = guest.stream(say("Book a room", { contextId: "trip" }));
    const first = (await opening.next()).value;
    const id = first && "task" in first ? first.task.id : "";
    await agent.run("task.message", { id, text: "Where?", state: "input-required" });
    expect(await remainingEvents(opening)).toEqual(["status INPUT_REQUIRED: Where?"]);

    const blocked = guest.send(say("Oslo", { taskId: id }));
    await agent.run("task.wait", { id, after_seq: 2 });
    await agent.run("task.message", { id, text: "Booked", state: "completed" });
    const ended = await blocked;
    expect(ended).toMatchObject({ contextId: "trip", status: { state: "TASK_STATE_COMPLETED" } });
    expect(ended.history?.map(({ parts }) => parts[0]?.text)).toEqual([
      "Book a room",
      "Where?",
      "Oslo",
      "Booked",
    ]);
    expect((await guest.get(id, 1)).history).toEqual(ended.history?.slice(-1));
    expect((await guest.get(id, 0)).history).toBeUndefined();
  });

  test("subscribes to a task that awaits input, and follows it to its end", async () => {
    const { id } = await guest.start(say("Book a room"));
    await agent.run("task.message", { id, text: "Where?", state: "input-required" });
    const events = guest.subscribe(id);
    expect(await nextEvent(events)).toBe("task INPUT_REQUIRED: Where?");
    await guest.start(say("Oslo", { taskId: id }));
    await agent.run("task.message", { id, text: "When?", state: "input-required" });
    await agent.run("task.message", { id, artifacts: [{ parts: [{ text: "Room 7" }] }], state: "completed" });
    expect(await remainingEvents(events)).toEqual([
      "status WORKING",
      "status INPUT_REQUIRED: When?",
      "artifact: Room 7",
      "status COMPLETED",
    ]);
  });

  test("sends and receives text, data and file parts unchanged", async () => {
    const parts = [
      { text: "Zażółć 🙂" },
      { data: { snake_case: null, nested: { role: 1, empty: "" } } },
      { raw: Buffer.from([0, 251, 255, 254]).toString("base64"), filename: "a.bin", mediaType: "image/png" },
      { url: "https://files.invalid/a.pdf", filename: "a.pdf", mediaType: "application/pdf" },
    ];
    const { id } = await guest.start(say("", { parts }));
    const { history } = await agent.run("task.message", { id, artifacts: [{ parts }], state: "completed" });
    expect(history?.[0]?.parts).toEqual(parts);
    expect((await guest.get(id)).artifacts?.[0]?.parts).toEqual(parts);
  });

  test("cancels a task, which then takes no message, subscriber or second cancel", async () => {
    const { id } = await guest.start(say("Never mind"));
    expect(stateOf(await guest.cancel(id))).toBe("canceled");
    await expect(guest.cancel(id)).rejects.toMatchObject(named("TaskNotCancelableError"));
    await expect(guest.send(say("More", { taskId: id }))).rejects.toMatchObject(UNSUPPORTED);
    await expect(guest.subscribe(id).next()).rejects.toMatchObject(UNSUPPORTED);
  });

  test("finds another caller's task on no method, as if there were none", async () => {
    const { id, contextId } = await guest.start(say("Private"));
    await guest.addPush({ taskId: id, id: "mine", url: service.url });
    const before = await guest.get(id);
    const attempts = (client: StockClient, taskId: string) => [
      () => client.get(taskId),
      () => client.cancel(taskId),
      () => client.start(say("Me too", { taskId })),
      () => client.stream(say("Me too", { taskId })).next(),
      () => client.subscribe(taskId).next(),
      () => client.addPush({ taskId, url: service.url }),
      () => client.getPush(taskId, "mine"),
      () => client.listPushes(taskId),
      () => client.deletePush(taskId, "mine"),
    ];
    const errorsOf = (client: StockClient, taskId: string) =>
      Promise.all(
        attempts(client, taskId).map((attempt) =>
          attempt().catch(({ name, message }) => ({ name, message })),
        ),
      );

    const other = await admit("bob");
    for (const client of [other, stranger]) {
      const errors = await errorsOf(client, id);
      for (const error of errors) expect(error).toMatchObject(NOT_FOUND);
      expect(errors).toEqual(await errorsOf(client, `ix_${"0".repeat(32)}`));
    }
    if (binding !== "0.3") {
      const own = await other.start(say("Same context", { contextId }));
      expect(await other.list({ contextId })).toMatchObject({ tasks: [{ id: own.id }], totalSize: 1 });
      expect(await other.list()).toMatchObject({ tasks: [{ id: own.id }], totalSize: 1 });
      expect(await stranger.list({ contextId })).toMatchObject({ tasks: [], totalSize: 0 });
    }
    expect(await guest.get(id)).toEqual(before);
    expect(await guest.listPushes(id)).toHaveLength(1);
  });

  test("reads an anonymous task by its id alone, which its context does not disclose", async () => {
    const { id, contextId } = await stranger.send(call("echo"));
    expect(stateOf(await stranger.get(id))).toBe("completed");
    expect(contextId).not.toContain(id.slice(3));
    await expect(guest.get(id)).rejects.toMatchObject(NOT_FOUND);
  });

  test.each(["messageId", "role", "parts"])(
    "is refused a message with no %s, and no task is made",
    async (field) => {
      const empty = await node.identity("empty", { inbound: { policy: "open" } });
      const client = await StockClient.connect(empty.url, binding);
      await expect(client.start(say("Hello", { [field]: undefined }))).rejects.toMatchObject(
        named("RequestMalformedError"),
      );
      expect((await empty.run("task.list", {})).tasks).toEqual([]);
    },
  );
});
