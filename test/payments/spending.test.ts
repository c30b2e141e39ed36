import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { signedAs } from "../../src/client/credentials.ts";
import {
  Agent,
  nodeClient,
  observedState,
  rotateKeys,
  stateOf,
  verifyKeyHistory,
  verifyTask,
} from "../../src/client/index.ts";
import { createSigner } from "../../src/protocol/crypto.ts";
import { deriveTaskId } from "../../src/protocol/ids.ts";
import { isSettled, stateSeqOf } from "../../src/protocol/task-state.ts";
import { paymentRequired, X402 } from "../../src/protocol/x402.ts";
import { type TestIdentity, TestNode } from "../support/node.ts";
import { PATIENTLY } from "../support/patience.ts";
import { startService, type TestService } from "../support/service.ts";
import {
  agentOf,
  buy,
  expectBalance,
  expectBalancedBooks,
  grant,
  limitOf,
  recordsOf,
  selling,
} from "./support.ts";

let node: TestNode;
let service: TestService;
let provider: TestIdentity;

beforeAll(async () => {
  [node, service] = await Promise.all([TestNode.start(), startService()]);
  provider = await node.identity("provider", selling(service.url, [1, 3, 4, 11]));
});

afterAll(async () => {
  await expectBalancedBooks(node);
  await Promise.all([node.stop(), service.stop()]);
  expect(node.logs).toEqual([]);
});

const UNATTENDED = { auto_max: 3, agent_max: 0, agent_daily_max: 0, daily_max: 20 };

async function funded(limits: Record<string, number> = UNATTENDED, credits = 100, home = node) {
  const requester = await home.identity("requester");
  await requester.run("payees.add", { aid: provider.aid });
  await requester.run("payments.set", limits);
  if (credits > 0) await grant(node, requester.aid, credits);
  return requester;
}

const firstKeyOf = ({ keys, signingKey }: TestIdentity) => ({
  history: verifyKeyHistory(keys),
  signer: createSigner(signingKey),
});

/** Waits until the seller's ledger refuses the identity's first key. */
function expectRetired(identity: TestIdentity) {
  const ledger = nodeClient(node.origin, signedAs({ role: "peer", ...firstKeyOf(identity) }));
  return vi.waitFor(
    () => expect(ledger.run("ledger.account", {})).rejects.toMatchObject({ code: "unauthorized" }),
    PATIENTLY,
  );
}

describe("a policy for an unattended requester", () => {
  test("shows its limits, and records each change with the old and the new value", async () => {
    const requester = await funded();
    expect(await requester.run("payments.show", {})).toEqual({
      ...UNATTENDED,
      explicit_max: 10,
      spent_today: 0,
      agent_spent_today: 0,
      left_today: 20,
      agent_left_today: 0,
      payees: 1,
    });
    expect(await recordsOf(node, requester, "anet.policy.changed")).toEqual([
      { field: "payees", peer: provider.aid, old: false, new: true },
      { field: "payments.auto_max", old: 0, new: 3 },
      { field: "payments.daily_max", old: 50, new: 20 },
    ]);
  });

  test("pays a listed payee's quote within auto_max when it arrives", async () => {
    const requester = await funded();
    const task = await buy(requester, provider, 3, { n: 1 });
    expect(observedState(task)).toBe('{"n":1}');
    expect(task.metadata).toMatchObject({
      "x402.payment.status": "payment-completed",
      "anet.receipt_verified": "verified",
    });
    const { payment } = verifyTask(task).claims;
    expect(payment).toMatchObject({ payer: requester.aid, amount: 3, charged: true });
    await expectBalance(node, requester.aid, 97);

    const recorded = expect.objectContaining({ id: payment?.id, amount: 3, purpose: `task:${task.id}` });
    expect(await recordsOf(node, requester, "anet.payment.authorized")).toEqual([recorded]);
    expect(await recordsOf(node, requester, "anet.payment.settled")).toEqual([recorded]);
    expect(await recordsOf(node, provider, "anet.payment.settled")).toContainEqual(recorded);
  });

  test("leaves a higher quote, or an unlisted payee's, to the operator, within explicit_max", async () => {
    const requester = await funded();
    const stranger = await node.identity("stranger", selling(service.url, [1]));
    const quotes = [await buy(requester, provider, 4), await buy(requester, stranger, 1)];
    expect(quotes.map(limitOf)).toEqual(["auto_max", "payees"]);
    for (const quoted of quotes) {
      expect(stateOf(quoted)).toBe("input-required");
      expect(quoted.metadata).toMatchObject({
        "anet.reason": "needs_operator_approval",
        "anet.effect_status": "PAYMENT_REQUIRED",
        "anet.spend_refusal": { command: `postern pay ${quoted.id}` },
      });
      expect(stateOf(await requester.run("payments.pay", { id: quoted.id }))).toBe("completed");
    }
    const { id } = await buy(requester, provider, 11);
    expect((await requester.run("payments.pay", { id })).metadata?.["anet.spend_refusal"]).toMatchObject({
      limit: "explicit_max",
      command: `postern payments set explicit_max=11 && postern pay ${id}`,
    });
    await expectBalance(node, requester.aid, 95);
  });

  test("does not pay for an agent, and tells it what the operator has to do", async () => {
    const requester = await funded();
    const agent = await agentOf(node, requester);
    const { id } = await buy(agent, provider, 4);
    const refused = await agent.run("payments.submit", { id });
    expect([stateOf(refused), limitOf(refused)]).toEqual(["input-required", "agent_max"]);
    expect(refused.status.message?.parts[0]?.text).toContain(`postern pay ${id}`);

    const forbidden = { code: "forbidden" };
    await expect(agent.run("payments.pay", { id })).rejects.toMatchObject(forbidden);
    await expect(agent.run("payments.set", { agent_max: 9 })).rejects.toMatchObject(forbidden);
    await expect(agent.run("payees.add", { aid: requester.aid })).rejects.toMatchObject(forbidden);
    expect((await agent.run("payments.balance", {})).limits.spent_today).toBe(0);
  });

  test("authorizes 20 of 100 concurrent quotes, and then refuses the operator too until the day ends", async () => {
    const requester = await funded();
    const tasks = await Promise.all(Array.from({ length: 100 }, () => buy(requester, provider, 1)));
    const waiting = tasks.filter((task) => stateOf(task) !== "completed");
    expect(waiting.map(limitOf)).toEqual(Array(80).fill("daily_max"));
    expect(await recordsOf(node, requester, "anet.payment.authorized")).toHaveLength(20);
    await expectBalance(node, requester.aid, 80);

    const id = String(waiting[0]?.id);
    await node.evict(requester.aid);
    expect(limitOf(await requester.run("payments.pay", { id }))).toBe("daily_max");
    const yesterday = "json_set(value, '$.day', value ->> 'day' - 1)";
    await node.sql(requester.aid, `UPDATE settings SET value = ${yesterday} WHERE key = 'spent'`);
    expect(stateOf(await requester.run("payments.pay", { id }))).toBe("completed");
  });
});

test("an agent pays within agent_max and agent_daily_max, and the operator's key gives that tier no more", async () => {
  const requester = await funded({ agent_max: 4, agent_daily_max: 6 });
  const agent = await agentOf(node, requester);
  const first = await agent.run("payments.submit", { id: (await buy(agent, provider, 4)).id });
  expect(stateOf(first)).toBe("completed");
  const { id } = await buy(agent, provider, 3);
  expect(limitOf(await agent.run("payments.submit", { id }))).toBe("agent_daily_max");
  expect(limitOf(await requester.run("payments.submit", { id }))).toBe("agent_daily_max");
  expect(await agent.run("payments.show", {})).toMatchObject({ agent_spent_today: 4, agent_left_today: 2 });
});

test("an agent does not pay a quote above the price on the signed card", async () => {
  const seller = await node.identity("seller", selling(service.url, [4]));
  const requester = await funded({ agent_max: 9, agent_daily_max: 9 });
  await requester.run("payees.add", { aid: seller.aid });
  const { id } = await buy(requester, seller, 4);
  const capabilities = [{ id: "costs.4", url: service.url, price: 2 }];
  await seller.run("config.apply", { config: { modules: { service: { capabilities } } } });
  expect(limitOf(await requester.run("payments.submit", { id }))).toBe("card_price");
});

test("a waiter that sees every change never sees input-required for a quote that the node pays", async () => {
  const requester = await funded();
  let task = await requester.run("task.delegate", { to: provider.aid, capability: "costs.1", wait_ms: 0 });
  while (!isSettled(stateOf(task)))
    task = await requester.run("task.wait", { id: task.id, after_seq: stateSeqOf(task) });
  expect(stateOf(task)).toBe("completed");
});

test("paying one quote twice at once signs once", async () => {
  const requester = await funded();
  const { id } = await buy(requester, provider, 4);
  const tries = await Promise.allSettled([1, 2].map(() => requester.run("payments.pay", { id })));
  expect(tries.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
  expect((await requester.run("payments.show", {})).spent_today).toBe(4);
});

test("a declined quote ends on both sides, with nothing run or signed", async () => {
  const requester = await funded();
  const { id } = await buy(requester, provider, 4);
  const declined = await (await agentOf(node, requester)).run("payments.reject", { id });
  expect(stateOf(declined)).toBe("canceled");
  expect(declined.metadata).toMatchObject({
    "x402.payment.status": "payment-rejected",
    "anet.receipt_verified": "verified",
  });
  expect(service.received.filter(({ headers }) => headers["x-anet-call"] === id)).toEqual([]);
  expect((await requester.run("payments.show", {})).spent_today).toBe(0);
});

test("with too few credits the node signs once, and the quote waits for a grant and the operator", async () => {
  const requester = await funded(UNATTENDED, 0);
  const unpaid = await buy(requester, provider, 3);
  expect(unpaid.metadata).toMatchObject({
    "anet.reason": "payment_failed",
    "x402.payment.error": "INSUFFICIENT_FUNDS",
  });
  expect(unpaid.status.message?.parts[0]?.text).toContain(`postern credits grant ${requester.aid} 3`);
  expect((await requester.run("payments.show", {})).spent_today).toBe(3);

  await grant(node, requester.aid, 3);
  const paid = await requester.run("payments.pay", { id: unpaid.id });
  expect(paid.metadata?.["x402.payment.receipts"]).toMatchObject([{ success: false }, { success: true }]);
  await expectBalance(node, requester.aid, 0);
});

test("an identity on another node pays with credits that it holds on the seller's", async () => {
  const other = await TestNode.start();
  const requester = await funded(UNATTENDED, 10, other);
  expect((await buy(requester, provider, 3)).metadata).toMatchObject({
    "x402.payment.status": "payment-completed",
    "anet.receipt_verified": "verified",
  });
  await expectBalance(node, requester.aid, 7);
  expect((await requester.run("payments.balance", { at: node.origin })).balance).toBe(7);
  expect((await requester.run("payments.balance", {})).balance).toBe(0);
  const { entries } = await requester.run("payments.statement", { at: provider.aid });
  expect(entries.map(({ kind }) => kind)).toEqual(["grant", "hold", "capture"]);

  await rotateKeys(requester, requester.ownerKey);
  await expectRetired(requester);
  expect(stateOf(await buy(requester, provider, 3))).toBe("completed");
  await other.stop();
});

test("a key that was retired before its identity had any credits cannot spend them", async () => {
  const requester = await node.identity("requester");
  await rotateKeys(requester, requester.ownerKey);
  await expectRetired(requester);
  await grant(node, requester.aid, 5);
  const payer = firstKeyOf(requester);
  const agent = new Agent(provider.url, signedAs({ role: "peer", ...payer }));
  const refused = await agent.pay(await agent.call("costs.3", {}), payer, 3);
  expect(refused.metadata?.["x402.payment.error"]).toBe("INVALID_SIGNATURE");
});

test("a quote that waits is announced to the operator once, and takes no other message", async () => {
  const [requester, webhook] = [await funded(), await startService()];
  await requester.run("config.apply", {
    config: { operator_webhook: { url: webhook.url, secret_file: "secret" } },
    tokens: { secret: "c2VjcmV0".repeat(4) },
  });
  await buy(requester, provider, 3);
  const { id } = await buy(requester, provider, 4);
  await requester.run("payments.submit", { id });
  await expect(requester.run("task.message", { id, text: "Yes." })).rejects.toThrow(`postern pay ${id}`);
  await expect.poll(async () => (await requester.run("identity.show", {})).outbox, PATIENTLY).toBe(0);
  expect(webhook.received.map(({ body }) => JSON.parse(body))).toMatchObject([
    { type: "payment.pending", data: { task: id, amount: 4, command: `postern pay ${id}` } },
  ]);
  await webhook.stop();
});

test.each(["payee", "purpose"])("a provider's quote for another %s is never signed", async (field) => {
  const requester = await funded();
  const { ledger } = await requester.run("payments.balance", {});
  const id = deriveTaskId(requester.aid, provider.aid, "m");
  const quote = {
    payee: provider.aid,
    purpose: `task:${id}`,
    amount: 1,
    ledger,
    expires_at: 2e12,
    [field]: requester.aid,
  };
  const metadata = {
    "anet.state_seq": 2,
    [X402.status]: "payment-required",
    [X402.required]: paymentRequired(quote),
  };
  const task = { id, metadata, status: { state: "TASK_STATE_INPUT_REQUIRED" } };
  const standIn = await startService((_, response) =>
    response.end(JSON.stringify({ jsonrpc: "2.0", id: 1, result: { task, ...task } })),
  );
  const to = `${standIn.url}/agents/${provider.aid}/`;
  const quoted = await requester.run("task.delegate", { to, capability: "costs.1", message_id: "m" });
  expect(quoted.metadata?.["anet.reason"]).toBe("bad_quote");
  await expect(requester.run("payments.pay", { id })).rejects.toMatchObject({ code: "conflict" });
  await standIn.stop();
});
