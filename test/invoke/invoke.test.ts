import { afterAll, afterEach, describe, expect, onTestFinished, test } from "vitest";
import { hopReceiptOf, stateOf, type Task, verifyTask } from "../../src/client/index.ts";
import { config } from "../../src/protocol/config.ts";
import { randomId } from "../../src/protocol/crypto.ts";
import type { JsonObject } from "../../src/protocol/json.ts";
import { cardSigner, MockHub } from "../directory/mock-hub.ts";
import { follow, namesFound, queryDirectory } from "../directory/support.ts";
import { Assistant } from "../mcp/support.ts";
import { agentOf, expectBalance, expectBalancedBooks, grant, recordsOf } from "../payments/support.ts";
import { GENEROUS, rowsOf, verdictOf } from "../support/calls.ts";
import { type TestIdentity, TestNode } from "../support/node.ts";
import { eventually } from "../support/patience.ts";
import { serving, startService } from "../support/service.ts";

/** `/STATUS` answers with that status. `/tokens` reports as many tokens as its text, or its arguments, ask for. */
const [node, other, service] = await Promise.all([
  TestNode.start(),
  TestNode.start(),
  startService(({ path, body }, response) => {
    response.setHeader("content-type", "application/json");
    if (path.endsWith("/chat/completions")) {
      const usage = { prompt_tokens: 400, completion_tokens: 50 };
      return response.end(
        JSON.stringify({ model: "large-0102", choices: [{ message: { content: "Hi." } }], usage }),
      );
    }
    if (path !== "/tokens") return response.writeHead(Number(path.slice(1))).end("{}");
    const { text, ...args } = JSON.parse(body);
    return response.end(text ?? JSON.stringify(args));
  }),
]);

afterAll(() => Promise.all([node.stop(), other.stop(), service.stop()]));
afterEach(() => Promise.all([node, other].map(expectBalancedBooks)));

const newSlot = () => `slot.${randomId()}`;

const inDirectory = (at: TestNode, skill: string, count: number) =>
  eventually(() => namesFound(at, { skill, status: "online" })).toHaveLength(count);

const seller = (slot: string, price: number, status: number, at = node, more: JsonObject = {}) =>
  at.identity("seller", {
    ...serving(slot, `${service.url}/${status}`, { capability: { price }, limits: GENEROUS }),
    ...more,
  });

/** One seller for each [price, status], all in the directory. */
async function market(...offers: [number, number][]) {
  const slot = newSlot();
  const sellers = await Promise.all(offers.map(([price, status]) => seller(slot, price, status)));
  await inDirectory(node, slot, offers.length);
  return { slot, sellers, aids: sellers.map(({ aid }) => aid) };
}

async function buyerWith(credits: number, payments: JsonObject = { explicit_max: 100, daily_max: 1000 }) {
  const buyer = await node.identity("buyer", { payments });
  if (credits > 0) await grant(node, buyer.aid, credits);
  return buyer;
}

const callsOf = (slot: string) =>
  service.received.filter(({ headers }) => headers["x-anet-capability"] === slot);
const providersOf = (task: Task) => hopReceiptOf(task)?.attempts.map(({ provider }) => provider);

describe("fail-over", () => {
  test("passes over calls that did not run, cheapest first, and charges only the one that did", async () => {
    const { slot, aids } = await market([1, 503], [2, 429], [3, 200], [4, 200]);
    const buyer = await buyerWith(10);
    const task = await buyer.run("invoke.pay", { slot, max_credits: 5 });
    expect(hopReceiptOf(task)).toMatchObject({
      iss: buyer.aid,
      charged: 3,
      max_credits: 5,
      usage_self_reported: true,
      attempts: [{ effect_status: "UNAVAILABLE" }, { reason: "busy" }, { task: task.id, state: "completed" }],
    });
    expect(providersOf(task)).toEqual(aids.slice(0, 3));
    expect(verifyTask(task).claims.payment).toMatchObject({ amount: 3, charged: true });
    const signed = await recordsOf(node, buyer, "anet.payment.authorized");
    expect(signed.map(({ payee }) => payee)).toEqual(aids.slice(0, 3));
    await expectBalance(node, buyer.aid, 7);
  });

  test("stops after three attempts", async () => {
    const { slot } = await market([0, 503], [0, 503], [0, 503], [1, 200]);
    const task = await (await buyerWith(5)).run("invoke.pay", { slot, max_credits: 5 });
    expect([stateOf(task), callsOf(slot).length, hopReceiptOf(task)?.charged]).toEqual(["rejected", 3, 0]);
  });

  test.each([
    [500, "UNVERIFIED"],
    [504, "UNVERIFIED"],
    [400, "FAILED"],
  ])("never follows a %i, after which the call may have run", async (status, effect_status) => {
    const { slot } = await market([1, status], [2, 200]);
    const buyer = await buyerWith(5);
    const task = await buyer.run("invoke.pay", { slot, max_credits: 5 });
    expect(hopReceiptOf(task)).toMatchObject({ charged: 0, attempts: [{ effect_status }] });
    expect(callsOf(slot)).toHaveLength(1);
    await expectBalance(node, buyer.aid, 5);
  });

  test("starts with the agent that is named, and without a slot asks no other", async () => {
    const { slot, aids } = await market([0, 200], [2, 503]);
    const buyer = await buyerWith(5);
    const routed = await buyer.run("invoke.pay", { to: aids[1], slot, max_credits: 2 });
    expect(providersOf(routed)).toEqual([aids[1], aids[0]]);
    const refused = await buyer.run("invoke.run", { to: aids[0], text: "Hello" });
    expect(hopReceiptOf(refused)?.attempts).toMatchObject([{ reason: "not_accepting" }]);
  });

  test("crosses nodes, and declines the quote of one where the buyer has no credits", async () => {
    const slot = newSlot();
    const [far, near] = await Promise.all([seller(slot, 1, 200, other), seller(slot, 2, 200)]);
    await inDirectory(other, slot, 1);
    await follow(node, other.origin);
    await inDirectory(node, slot, 2);
    const buyer = await buyerWith(5);
    expect(hopReceiptOf(await buyer.run("invoke.pay", { slot, max_credits: 5 }))?.attempts).toMatchObject([
      { provider: far.aid, payment_error: "INSUFFICIENT_FUNDS" },
      { provider: near.aid, state: "completed" },
    ]);
    await grant(other, buyer.aid, 5);
    expect(providersOf(await buyer.run("invoke.pay", { slot, max_credits: 5 }))).toEqual([far.aid]);
    await Promise.all([expectBalance(other, buyer.aid, 4), expectBalance(node, buyer.aid, 3)]);

    // The directory still has the old price.
    const { modules } = serving(slot, `${service.url}/200`, { capability: { price: 4 } });
    await far.run("config.apply", { config: { modules } });
    const task = await buyer.run("invoke.pay", { slot, max_credits: 2 });
    expect(hopReceiptOf(task)).toMatchObject({ charged: 2, attempts: [{ reason: "payment_rejected" }, {}] });
    await expectBalance(other, buyer.aid, 4);
  });

  test("leaves a node that certainly got nothing, and stays with one that may have the task", async () => {
    const [slot, hub] = [newSlot(), await MockHub.start()];
    onTestFinished(() => hub.stop());
    const ghost = cardSigner("ghost");
    const { service: served } = config.parse(serving(slot, service.url)).modules;
    hub.offer(ghost.aid, ghost.cardAt(hub.url, { ...served, takesText: false }), Date.now() + 60_000);
    const [near, buyer] = await Promise.all([seller(slot, 1, 200), buyerWith(5), follow(node, hub.url)]);
    await inDirectory(node, slot, 2);
    hub.misbehave = ({ body }, response) => response.writeHead(body.includes("maybe") ? 502 : 503).end();

    const { id } = await buyer.run("invoke.pay", { slot, args: { maybe: 1 }, max_credits: 1, wait_ms: 0 });
    expect(hopReceiptOf(await buyer.run("invoke.pay", { slot, max_credits: 1 }))?.attempts).toMatchObject([
      { provider: ghost.aid, reason: "undeliverable" },
      { provider: near.aid, state: "completed" },
    ]);
    expect([stateOf(await buyer.run("task.get", { id })), callsOf(slot).length]).toEqual(["submitted", 1]);
  });

  test("does not follow a cancel", async () => {
    const slot = newSlot();
    const slow = await seller(slot, 1, 202);
    await seller(slot, 2, 200);
    await inDirectory(node, slot, 2);
    const buyer = await buyerWith(5);
    const { id } = await buyer.run("invoke.pay", { slot, max_credits: 5, wait_ms: 0 });
    await eventually(async () => callsOf(slot)).toHaveLength(1);
    await buyer.run("task.cancel", { id });
    const { headers } = callsOf(slot)[0] ?? {};
    await fetch(String(headers?.["x-anet-callback"]), {
      method: "POST",
      headers: {
        authorization: `Bearer ${headers?.["x-anet-callback-token"]}`,
        "content-type": "application/json",
      },
      body: JSON.stringify({ status: "UNAVAILABLE" }),
    });
    const task = await buyer.run("task.wait", { id });
    expect([verdictOf(task), providersOf(task)]).toEqual(["unavailable", [slow.aid]]);
  });
});

describe("choosing and paying", () => {
  test("equal agents share the work, and a retry runs nothing twice", async () => {
    const { slot, aids } = await market([0, 200], [0, 200]);
    const buyer = await buyerWith(0);
    const invoke = (message_id: string, args = {}) => buyer.run("invoke.run", { slot, message_id, args });
    const ids = Array.from({ length: 24 }, (_, index) => String(index));
    const [first, again] = await Promise.all([1, 2].map(() => Promise.all(ids.map((id) => invoke(id)))));
    expect(new Set(first?.flatMap(providersOf))).toEqual(new Set(aids));
    expect(again?.map(({ id }) => id)).toEqual(first?.map(({ id }) => id));
    expect(callsOf(slot)).toHaveLength(ids.length);
    await expect(invoke("0", { other: 1 })).rejects.toMatchObject({ code: "message_id_reused" });
  });

  test("the cheapest agent and a payee are found behind a hundred that rank higher", async () => {
    const [slot, hub] = [newSlot(), await MockHub.start()];
    onTestFinished(() => hub.stop());
    const { service: served } = config.parse(
      serving(slot, service.url, { capability: { price: 2 } }),
    ).modules;
    for (const rival of Array.from({ length: 101 }, () => cardSigner("rival")))
      hub.offer(rival.aid, rival.cardAt(hub.url, { ...served, takesText: false }), Date.now() + 600_000);
    await follow(node, hub.url);
    const [cheap, payee, buyer] = await Promise.all([
      seller(slot, 4, 200),
      seller(slot, 3, 200),
      buyerWith(10, { agent_max: 5, agent_daily_max: 5 }),
    ]);
    const { modules } = serving(slot, `${service.url}/200`, { capability: { price: 1 } });
    await cheap.run("config.apply", { config: { modules } });
    const offers = `SELECT least FROM offers WHERE slot = '${slot}' AND least <> 2 ORDER BY least`;
    await eventually(() => queryDirectory(node, offers)).toEqual([{ least: 1 }, { least: 3 }]);

    expect(providersOf(await buyer.run("invoke.pay", { slot, max_credits: 1 }))).toEqual([cheap.aid]);
    await buyer.run("payees.add", { aid: payee.aid });
    expect(providersOf(await buyer.run("invoke.run", { slot, max_credits: 5 }))).toEqual([payee.aid]);
    await node.admin.run("hubs.remove", { url: hub.url });
    await eventually(() => queryDirectory(node, `SELECT 1 FROM offers WHERE slot = '${slot}'`)).toHaveLength(
      2,
    );
  });

  test("nothing is sent over the ceiling or an agent's limits, and within them an agent pays, by MCP too", async () => {
    const { slot, aids } = await market([3, 200], [4, 200]);
    const buyer = await buyerWith(10, { agent_max: 5, agent_daily_max: 5 });
    const agent = await agentOf(node, buyer);
    await expect(agent.run("invoke.run", { slot, max_credits: 2 })).rejects.toThrow("--max-credits 3");
    await expect(agent.run("invoke.run", { slot, max_credits: 5 })).rejects.toThrow("postern payees add");
    expect((await buyer.run("task.list", {})).tasks).toEqual([]);

    await buyer.run("payees.add", { aid: String(aids[1]) });
    const assistant = await Assistant.of(node, buyer);
    onTestFinished(() => assistant.client.close());
    const { metadata } = await assistant.call("invoke", { slot, max_credits: 5 });
    expect(metadata["anet.invocation"]).toMatchObject({ charged: 4, attempts: [{ provider: aids[1] }] });
    expect(await assistant.refusal("invoke", { slot, max_credits: 5 })).toContain("agent_daily_max");
    await expectBalance(node, buyer.aid, 6);
  });
});

describe("metered work", () => {
  const wallet = {
    pricing: { input: 1000, output: 4000 },
    models: [{ id: "large", input: 10_000, output: 0 }],
    floor: 2,
  };
  const writer = (
    at: TestNode,
    auto_reply: JsonObject | null = { url: `${service.url}/tokens`, serves: "everyone" },
  ) => at.identity("writer", { wallet, auto_reply, inbound: { policy: "open" } });
  const ask = (buyer: TestIdentity, to: TestIdentity, reply: JsonObject, wait_ms?: number) =>
    buyer.run("invoke.pay", { to: to.url, text: JSON.stringify(reply), max_credits: 20, wait_ms });

  test.each([
    ["its usage, rounded up", { input_tokens: 3000, output_tokens: 800 }, 7],
    ["its model's prices", { input_tokens: 1000, output_tokens: 9, model: "large" }, 10],
    ["the floor for little usage", { input_tokens: 1, output_tokens: 1 }, 2],
    ["the floor for no report", undefined, 2],
    ["no more than the ceiling", { input_tokens: 1e12, output_tokens: 1e12 }, 20],
  ])("text on another node costs %s", async (_name, usage, charged) => {
    const [provider, buyer] = await Promise.all([writer(other), buyerWith(0)]);
    await grant(other, buyer.aid, 30);
    const task = await ask(buyer, provider, { text: "Done.", usage });
    expect(hopReceiptOf(task)?.usage).toEqual(usage);
    expect(hopReceiptOf(task)?.charged).toBe(charged);
    expect(verifyTask(task).claims.payment).toMatchObject({ amount: charged, metered: { ceiling: 20 } });
    expect(await recordsOf(node, buyer, "anet.payment.settled")).toMatchObject([{ amount: charged }]);
    await Promise.all([
      expectBalance(other, buyer.aid, 30 - charged),
      expectBalance(other, provider.aid, charged),
    ]);
  });

  test("a model's usage is priced under the name that its operator gave it", async () => {
    const model = { url: service.url, model: "large", serves: "everyone" };
    const [provider, buyer] = await Promise.all([writer(node, model), buyerWith(20)]);
    expect(hopReceiptOf(await ask(buyer, provider, {}))?.charged).toBe(4);
  });

  test("the ceiling is held before the provider sees the task, and usage adds up over its turns", async () => {
    const [provider, buyer] = await Promise.all([writer(node, null), buyerWith(20)]);
    const { id } = await ask(buyer, provider, {}, 0);
    await eventually(async () => (await provider.run("task.list", {})).tasks).toHaveLength(1);
    expect(await buyer.run("payments.balance", {})).toMatchObject({ balance: 0, held: 20 });
    const unfunded = await ask(buyer, provider, {});
    expect(hopReceiptOf(unfunded)?.attempts).toMatchObject([{ reason: "payment_failed" }]);

    const usage = { input_tokens: 2500 };
    await provider.run("task.message", { id, text: "Which?", state: "input-required", usage });
    expect(stateOf(await buyer.run("task.wait", { id }))).toBe("input-required");
    await buyer.run("task.message", { id, text: "Both." });
    await eventually(async () => stateOf(await provider.run("task.get", { id }))).toBe("working");
    expect(stateOf(await buyer.run("task.cancel", { id }))).toBe("working");
    await provider.run("task.message", { id, text: "Done.", state: "completed", usage });
    expect(hopReceiptOf(await buyer.run("task.wait", { id }))?.charged).toBe(5);
    await expectBalance(node, buyer.aid, 15);
    expect((await provider.run("wallet.stats", {})).credits).toEqual({ received: 5, sent: 0, count: 1 });
  });

  test("a task that is never answered gives its ceiling back", async () => {
    const [provider, buyer] = await Promise.all([writer(node, null), buyerWith(20)]);
    const { id } = await ask(buyer, provider, {}, 0);
    await eventually(async () => (await provider.run("task.list", {})).tasks).toHaveLength(1);
    await node.sql(provider.aid, "UPDATE jobs SET due_at = 0, attempts = 1 WHERE kind = 'overdue'");
    await node.evict(provider.aid);
    await provider.run("identity.show", {});
    expect(verdictOf(await buyer.run("task.wait", { id }))).toBe("timeout");
    await expectBalance(node, buyer.aid, 20);
  });

  test("an agent that reads a task and rejects it ends the invocation", async () => {
    const [first, second, buyer] = await Promise.all([writer(node), writer(node), buyerWith(20)]);
    await second.run("identity.publish", {});
    await eventually(() => namesFound(node, { text: "writer" })).toHaveLength(1);
    const request = { slot: "text.reply", max_credits: 20 };
    const task = await buyer.run("invoke.pay", { ...request, to: first.aid, text: '{"state":"rejected"}' });
    expect(providersOf(task)).toEqual([first.aid]);

    await first.run("inbound.policy", { policy: "closed" });
    await expectBalance(node, buyer.aid, 20);
    const passedOn = await buyer.run("invoke.pay", { ...request, to: first.aid, text: '{"text":"Done."}' });
    expect(providersOf(passedOn)).toEqual([first.aid, second.aid]);
    await expectBalance(node, buyer.aid, 18);
  });

  test("a stranger's unpaid text is refused and writes nothing, and a listed peer's is free", async () => {
    const [provider, buyer] = await Promise.all([writer(node), buyerWith(0)]);
    const before = await rowsOf(node, provider.aid);
    const delegate = () => buyer.run("task.delegate", { to: provider.aid, text: '{"text":"Done."}' });
    expect(verdictOf(await delegate())).toBe("payment_required");
    expect(await rowsOf(node, provider.aid)).toEqual(before);
    await provider.run("peers.set", { aid: buyer.aid, list: "allow" });
    expect(stateOf(await buyer.run("task.wait", { id: (await delegate()).id }))).toBe("completed");
  });

  test("a metered capability costs the usage in its reply, and its price at most", async () => {
    const slot = newSlot();
    const served = serving(slot, `${service.url}/tokens`, { capability: { price: 9, metered: true } });
    const [provider, buyer] = await Promise.all([
      node.identity("meter", { ...served, wallet }),
      buyerWith(20),
    ]);
    const charged = async (usage: JsonObject) =>
      hopReceiptOf(
        await buyer.run("invoke.pay", { to: provider.aid, slot, args: { usage }, max_credits: 50 }),
      )?.charged;
    expect(await charged({ prompt_tokens: 1000, completion_tokens: 500, total_tokens: 1500 })).toBe(3);
    expect(await charged({ input_tokens: 1e9 })).toBe(9);
    await expectBalance(node, buyer.aid, 8);
  });
});
