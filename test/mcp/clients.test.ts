import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { GUIDE } from "../../src/mcp/guide.ts";
import { expectBalance, grant, selling } from "../payments/support.ts";
import { type TestIdentity, TestNode } from "../support/node.ts";
import { PATIENTLY } from "../support/patience.ts";
import { startService, type TestService } from "../support/service.ts";
import { Assistant, allow, REVISIONS, TRANSPORTS, UNTRUSTED } from "./support.ts";

let node: TestNode;
let service: TestService;
let seller: TestIdentity;

beforeAll(async () => {
  [node, service] = await Promise.all([TestNode.start(), startService()]);
  seller = await node.identity("seller", selling(service.url, [0, 2, 5]));
  await vi.waitUntil(
    async () => (await seller.run("directory.find", { skill: "costs.2" })).agents[0],
    PATIENTLY,
  );
});

afterAll(async () => {
  await Promise.all([node.stop(), service.stop()]);
  expect(node.logs).toEqual([]);
});

const WAYS = (["http", "stdio"] as const).flatMap((way) =>
  REVISIONS.map((revision) => [way, revision] as const),
);

describe.each(WAYS)("the official client over %s, in revision %s", (way, revision) => {
  let me: TestIdentity;
  let friend: TestIdentity;
  let assistant: Assistant;

  beforeAll(async () => {
    [me, friend] = await Promise.all([node.identity("me"), node.identity("friend")]);
    await me.run("peers.set", { aid: friend.aid, list: "allow", name: "friend" });
    await me.run("payees.add", { aid: seller.aid });
    await me.run("payments.set", { agent_max: 2, agent_daily_max: 10 });
    await Promise.all([allow(friend, me), grant(node, me.aid, 20)]);
    const { token } = await me.run("token.new", {});
    assistant = await Assistant.over(TRANSPORTS[way](node, token), revision);
  });

  afterAll(() => assistant.client.close());

  test("gets the guide, and tools with annotations and output schemas", async () => {
    const { client } = assistant;
    expect(client.getNegotiatedProtocolVersion()).toBe(revision);
    expect(client.getInstructions()).toBe(GUIDE);
    const { tools } = await client.listTools();
    const named = (readOnly: boolean) =>
      tools.filter(({ annotations }) => annotations?.readOnlyHint === readOnly).map(({ name }) => name);
    expect(named(true)).toEqual(
      expect.arrayContaining([
        ...["list_agents", "get_agent_card", "wait_task", "get_task", "list_tasks", "inbound_pending"],
        ...["get_balance", "audit", "node_status"],
      ]),
    );
    expect(named(false)).toEqual(
      expect.arrayContaining([
        "send_message",
        "cancel_task",
        "submit_payment",
        "reject_payment",
        "reply_task",
      ]),
    );
    expect(tools.filter(({ outputSchema }) => outputSchema?.type !== "object")).toEqual([]);
  });

  test("finds an agent and the named peers, reads its card, and calls its skill", async () => {
    const found = await assistant.call("list_agents", { skill: "costs.0" });
    expect(found).toMatchObject({
      untrusted: UNTRUSTED,
      agents: [{ aid: seller.aid, verified: true }],
      peers: [{ aid: friend.aid, name: "friend" }],
    });
    const { agent, untrusted } = await assistant.call("get_agent_card", { agent: found.agents[0].aid });
    expect(untrusted).toEqual(UNTRUSTED);
    expect(agent.skills).toContainEqual(expect.objectContaining({ id: "costs.2", price: 2 }));

    expect(
      await assistant.call("send_message", { to: agent.url, skill: "costs.0", args: { n: 1 } }),
    ).toMatchObject({
      untrusted: UNTRUSTED,
      status: { state: "TASK_STATE_COMPLETED" },
      metadata: { "anet.effect_status": "OK", "anet.receipt_verified": "verified" },
      artifacts: [{ parts: [{ data: { observed_state: '{"n":1}' } }] }],
    });
  });

  test("sends text, gets the task back still working, answers a question and waits for the result", async () => {
    const { id, contextId } = await assistant.call("send_message", { to: "friend", text: "Book a table." });
    const task_id = id;
    await friend.run("task.message", { id, state: "working" });
    await expect
      .poll(() => assistant.call("wait_task", { task_id, timeout_seconds: 0 }), PATIENTLY)
      .toMatchObject({
        id,
        status: { state: "TASK_STATE_WORKING" },
        advice: expect.stringContaining("wait_task"),
      });

    const asked = assistant.call("wait_task", { task_id });
    await friend.run("task.message", { id, state: "input-required", text: "For how many?" });
    expect((await asked).status.message.parts).toEqual([{ text: "For how many?" }]);
    await assistant.call("send_message", { task_id, text: "Four." });
    await expect.poll(async () => (await friend.run("task.get", { id })).history, PATIENTLY).toHaveLength(3);

    const ended = assistant.call("wait_task", { task_id });
    await friend.run("task.message", { id, state: "completed", text: "Booked." });
    expect((await ended).status).toMatchObject({
      state: "TASK_STATE_COMPLETED",
      message: { parts: [{ text: "Booked." }] },
    });
    expect(await assistant.call("list_tasks", { context_id: contextId })).toEqual({
      untrusted: UNTRUSTED,
      tasks: [expect.objectContaining({ id, peer: friend.aid, preview: "Booked." })],
    });
  });

  test("pays within the agent tier, and is refused above it", async () => {
    const quote = (price: number) =>
      assistant.call("send_message", { to: seller.aid, skill: `costs.${price}` });
    const cheap = await quote(2);
    expect(cheap.advice).toContain("submit_payment");
    expect((await assistant.call("submit_payment", { task_id: cheap.id })).status.state).toBe(
      "TASK_STATE_COMPLETED",
    );

    const calls = service.received.length;
    const { id } = await quote(5);
    expect(await assistant.call("submit_payment", { task_id: id })).toMatchObject({
      status: { state: "TASK_STATE_INPUT_REQUIRED" },
      metadata: {
        "anet.reason": "needs_operator_approval",
        "anet.spend_refusal": { limit: "agent_max", command: expect.stringContaining(`pay ${id}`) },
      },
    });
    expect((await assistant.call("reject_payment", { task_id: id })).status.state).toMatch(
      /CANCELED|FAILED|REJECTED/,
    );
    expect(service.received).toHaveLength(calls);

    await expectBalance(node, me.aid, 18);
    expect(await assistant.call("get_balance")).toMatchObject({
      balance: 18,
      limits: { agent_left_today: 8 },
    });
    expect(await assistant.call("node_status")).toMatchObject({ aid: me.aid, payments: { agent_max: 2 } });
    const { records } = await assistant.call("audit", { type: "anet.payment.authorized" });
    expect(records).toMatchObject([{ data: { amount: 2 } }]);
  });

  test("waits for a task from another agent, and answers it", async () => {
    const waiting = assistant.call("wait_task");
    const { id } = await friend.run("task.delegate", { to: me.aid, text: "What is 6 times 7?" });
    expect(await waiting).toMatchObject({
      untrusted: UNTRUSTED,
      id,
      history: [{ parts: [{ text: "What is 6 times 7?" }] }],
    });
    await assistant.call("reply_task", { task_id: id, state: "completed", text: "42" });
    expect(await friend.run("task.wait", { id })).toMatchObject({
      status: { state: "TASK_STATE_COMPLETED", message: { parts: [{ text: "42" }] } },
      metadata: { "anet.receipt_verified": "verified" },
    });
  });

  test("sends a repeated message id once, and cancels the task", async () => {
    const message = { to: friend.aid, text: "Take your time.", message_id: "only-once" };
    const { id } = await assistant.call("send_message", message);
    expect((await assistant.call("send_message", message)).id).toBe(id);
    expect((await assistant.call("cancel_task", { task_id: id })).status.state).toBe("TASK_STATE_CANCELED");
    expect(JSON.parse(await assistant.refusal("send_message", { task_id: id, text: "Wait!" }))).toMatchObject(
      {
        task_id: id,
        error: { code: "task_ended" },
      },
    );
  });
});
